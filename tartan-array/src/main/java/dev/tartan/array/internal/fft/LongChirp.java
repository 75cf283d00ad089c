package dev.tartan.array.internal.fft;

import dev.tartan.array.internal.elementwise.Scratch;

/** As {@link Chirp}, for one line that has no useful factor. */
final class LongChirp implements LongPlan {
  private final int length;
  private final int padded;
  private final TwoSteps inner;
  private final double[] chirp;

  /** The first half of a spectrum that is even. */
  private final double[] filter;

  LongChirp(int length) {
    this.length = length;
    padded = Chirp.paddedLength(length);
    inner = new TwoSteps(padded);
    chirp = new double[2 * length];
    filter = new double[2 * (padded / 2 + 1)];
    try (Scratch scratch = new Scratch()) {
      Line signal = line(scratch);
      Line spectrum = line(scratch);
      Roots roots = new Roots(2L * length);
      LongPlan.forElements(length, (from, to) -> fillChirp(roots, (int) from, (int) to));
      LongPlan.forElements(padded, (from, to) -> wrapChirp(signal, (int) from, (int) to));
      inner.run(Kind.FORWARD, signal, spectrum);
      LongPlan.forElements(
          padded / 2 + 1, (from, to) -> fillFilter(spectrum, (int) from, (int) to));
    }
  }

  private Line line(Scratch scratch) {
    return Line.at(scratch.take((long) padded * Line.COMPLEX_BYTES));
  }

  private void fillChirp(Roots roots, int from, int to) {
    for (int k = from; k < to; k++) {
      roots.lookUp((long) k * k % (2L * length), chirp, 2 * k);
    }
  }

  private void wrapChirp(Line signal, int from, int to) {
    for (int k = from; k < to; k++) {
      int j = Math.min(k, padded - k);
      signal.set(k, j < length ? chirp[2 * j] : 0, j < length ? -chirp[2 * j + 1] : 0);
    }
  }

  private void fillFilter(Line spectrum, int from, int to) {
    for (int k = from; k < to; k++) {
      int mirror = (padded - k) % padded;
      filter[2 * k] = (spectrum.re(k) + spectrum.re(mirror)) / 2;
      filter[2 * k + 1] = (spectrum.im(k) + spectrum.im(mirror)) / 2;
    }
  }

  @Override
  public void run(Kind kind, Line source, Line target) {
    try (Scratch scratch = new Scratch()) {
      Line signal = line(scratch);
      Line spectrum = line(scratch);
      LongPlan.forElements(padded, (from, to) -> read(kind, source, signal, (int) from, (int) to));
      inner.run(Kind.FORWARD, signal, spectrum);
      LongPlan.forElements(padded, (from, to) -> applyFilter(spectrum, (int) from, (int) to));
      inner.run(Kind.INVERSE, spectrum, signal);
      LongPlan.forElements(length, (from, to) -> write(kind, signal, target, (int) from, (int) to));
    }
  }

  private void read(Kind kind, Line source, Line signal, int from, int to) {
    double sign = kind.sign();
    for (int k = from; k < Math.min(to, length); k++) {
      double re = source.re(k);
      double im = sign * source.im(k);
      signal.set(
          k, re * chirp[2 * k] - im * chirp[2 * k + 1], re * chirp[2 * k + 1] + im * chirp[2 * k]);
    }
    for (int k = Math.max(from, length); k < to; k++) {
      signal.set(k, 0, 0);
    }
  }

  private void applyFilter(Line spectrum, int from, int to) {
    for (int k = from; k < to; k++) {
      int at = 2 * Math.min(k, padded - k);
      double re = spectrum.re(k);
      double im = spectrum.im(k);
      spectrum.set(k, re * filter[at] - im * filter[at + 1], re * filter[at + 1] + im * filter[at]);
    }
  }

  private void write(Kind kind, Line signal, Line target, int from, int to) {
    double scale = kind.scale(length);
    double sign = kind.sign();
    for (int k = from; k < to; k++) {
      double re = scale * signal.re(k);
      double im = scale * signal.im(k);
      target.set(
          k,
          re * chirp[2 * k] - im * chirp[2 * k + 1],
          sign * (re * chirp[2 * k + 1] + im * chirp[2 * k]));
    }
  }
}
