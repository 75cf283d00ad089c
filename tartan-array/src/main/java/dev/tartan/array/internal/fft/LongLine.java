package dev.tartan.array.internal.fft;

import dev.tartan.array.internal.elementwise.Scratch;

/** As {@link Batch}, for one line on all threads. */
final class LongLine {
  private final Kind kind;
  private final int length;
  private final LongPlan plan;

  LongLine(Kind kind, int length) {
    this.kind = kind;
    this.length = length;
    plan = LongPlan.of((int) kind.complexLength(length));
  }

  /** The two lines are the same, or do not overlap. */
  void run(Line source, Line target) {
    if (source.address() == target.address()) {
      try (Scratch scratch = new Scratch()) {
        Line copy = complexLine(scratch);
        copy(source, copy, length);
        plan.run(kind, copy, target);
      }
    } else if (kind == kind.complex()) {
      plan.run(kind, source, target);
    } else if (kind == Kind.FROM_REAL && kind.isPaired(length)) {
      fromPairs(source, target);
    } else {
      try (Scratch scratch = new Scratch()) {
        Line spectrum = complexLine(scratch);
        if (kind.isPaired(length)) {
          toPairs(source, spectrum, target);
        } else if (kind == Kind.FROM_REAL) {
          plan.run(Kind.FORWARD, source, spectrum);
          spectrum.set(0, spectrum.re(0), 0);
          copy(spectrum, target, length / 2 + 1);
        } else {
          Line signal = complexLine(scratch);
          mirror(source, spectrum);
          plan.run(Kind.INVERSE, spectrum, signal);
          copy(signal, target, length);
        }
      }
    }
  }

  private Line complexLine(Scratch scratch) {
    return Line.at(scratch.take(kind.complexLength(length) * Line.COMPLEX_BYTES));
  }

  private void fromPairs(Line source, Line target) {
    plan.run(Kind.FORWARD, source.pairs(), target);
    double even = target.re(0);
    double odd = target.im(0);
    target.set(0, even + odd, 0);
    target.set(length / 2, even - odd, 0);
    untangle(target, target);
  }

  private void toPairs(Line source, Line spectrum, Line target) {
    double first = source.re(0) / 2;
    double last = source.re(length / 2) / 2;
    spectrum.set(0, first + last, first - last);
    untangle(source, spectrum);
    plan.run(Kind.INVERSE, spectrum, target.pairs());
  }

  /** See {@link LaneLoops#untangle}. */
  private void untangle(Line source, Line target) {
    Roots roots = Plans.kept(Roots.class, length, Roots::new);
    int half = length / 2;
    double sign = kind.sign();
    LongPlan.forElements(
        half / 2,
        (from, to) -> {
          double[] root = new double[2];
          for (int k = (int) from + 1; k <= (int) to; k++) {
            roots.lookUp(k, root, 0);
            double ar = source.re(k) / 2;
            double ai = source.im(k) / 2;
            double br = source.re(half - k) / 2;
            double bi = source.im(half - k) / 2;
            double tr = (ar - br) * root[1] + (ai + bi) * (sign * root[0]);
            double ti = (ai + bi) * root[1] - (ar - br) * (sign * root[0]);
            target.set(k, (ar + br) + tr, (ai - bi) + ti);
            target.set(half - k, (ar + br) - tr, ti - (ai - bi));
          }
        });
  }

  private void mirror(Line source, Line spectrum) {
    spectrum.set(0, source.re(0), 0);
    LongPlan.forElements(
        length / 2,
        (from, to) -> {
          for (int k = (int) from + 1; k <= (int) to; k++) {
            spectrum.set(k, source.re(k), source.im(k));
            spectrum.set(length - k, source.re(k), -source.im(k));
          }
        });
  }

  private static void copy(Line source, Line target, int count) {
    LongPlan.forElements(
        count,
        (from, to) -> {
          for (int k = (int) from; k < (int) to; k++) {
            target.set(k, source.re(k), source.im(k));
          }
        });
  }
}
