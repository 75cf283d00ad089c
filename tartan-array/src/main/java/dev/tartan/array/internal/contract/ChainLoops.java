package dev.tartan.array.internal.contract;

import dev.tartan.array.internal.ClassClones;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.copy.Axis;
import java.lang.invoke.MethodHandles;
import java.util.function.DoubleBinaryOperator;

/** Copied for each semiring and element type. Plus-times rounds just as a register tile does. */
final class ChainLoops implements OrderedChains.Loops {
  private static final DoubleBinaryOperator ADD = constant(0, DoubleBinaryOperator.class);
  private static final DoubleBinaryOperator MULTIPLY = constant(1, DoubleBinaryOperator.class);
  private static final double ZERO = constant(2, Double.class);

  /** Only plus-times computes in single precision. */
  private static final boolean SINGLE = constant(3, Integer.class) == Float.BYTES;

  private static final boolean FUSED = constant(4, Boolean.class) && Registers.FUSED;

  private static <T> T constant(int index, Class<T> type) {
    return ClassClones.constant(MethodHandles.lookup(), index, type);
  }

  @Override
  public void extend(double[] chains, int count, long a, long b, Axis line, Axis term, int depth) {
    if (count > 8 && line.b() == 0 && Axis.distance(line.a()) < Axis.distance(term.a())) {
      across(chains, count, a, b, line.a(), term, depth);
      return;
    }
    int i = 0;
    for (; line.b() == 0 && i + 8 <= count; i += 8) {
      eightByOne(chains, i, a + i * line.a(), b, line.a(), term, depth);
    }
    for (; i + 4 <= count; i += 4) {
      four(chains, i, a + i * line.a(), b + i * line.b(), line, term, depth);
    }
    for (; i < count; i++) {
      chains[i] = one(chains[i], a + i * line.a(), b + i * line.b(), term, depth);
    }
  }

  /** Reads the first operand along the line, four terms at a time. */
  private static void across(
      double[] chains, int count, long a, long b, long gap, Axis term, int depth) {
    long step = term.a();
    int k = 0;
    for (; k + 4 <= depth; k += 4, a += 4 * step, b += 4 * term.b()) {
      double y0 = load(b);
      double y1 = load(b + term.b());
      double y2 = load(b + 2 * term.b());
      double y3 = load(b + 3 * term.b());
      long x = a;
      for (int i = 0; i < count; i++, x += gap) {
        double sum = step(step(chains[i], load(x), y0), load(x + step), y1);
        chains[i] = step(step(sum, load(x + 2 * step), y2), load(x + 3 * step), y3);
      }
    }
    for (int i = 0; k < depth && i < count; i++) {
      chains[i] = one(chains[i], a + i * gap, b, term, depth - k);
    }
  }

  /** Eight chains that share their second factors. */
  private static void eightByOne(
      double[] chains, int i, long a, long b, long gap, Axis term, int depth) {
    double s0 = chains[i];
    double s1 = chains[i + 1];
    double s2 = chains[i + 2];
    double s3 = chains[i + 3];
    double s4 = chains[i + 4];
    double s5 = chains[i + 5];
    double s6 = chains[i + 6];
    double s7 = chains[i + 7];

    long aStep = term.a();
    long bStep = term.b();
    // Not a counted loop, which the JIT would unroll until the addresses spill.
    for (long left = depth; left != 0; left--, a += aStep, b += bStep) {
      double y = load(b);
      long x = a;
      s0 = step(s0, load(x), y);
      s1 = step(s1, load(x += gap), y);
      s2 = step(s2, load(x += gap), y);
      s3 = step(s3, load(x += gap), y);
      s4 = step(s4, load(x += gap), y);
      s5 = step(s5, load(x += gap), y);
      s6 = step(s6, load(x += gap), y);
      s7 = step(s7, load(x += gap), y);
    }
    chains[i] = s0;
    chains[i + 1] = s1;
    chains[i + 2] = s2;
    chains[i + 3] = s3;
    chains[i + 4] = s4;
    chains[i + 5] = s5;
    chains[i + 6] = s6;
    chains[i + 7] = s7;
  }

  private static void four(
      double[] chains, int i, long a, long b, Axis line, Axis term, int depth) {
    double s0 = chains[i];
    double s1 = chains[i + 1];
    double s2 = chains[i + 2];
    double s3 = chains[i + 3];

    long aGap = line.a();
    long bGap = line.b();
    long aStep = term.a();
    long bStep = term.b();
    for (long left = depth; left != 0; left--, a += aStep, b += bStep) {
      s0 = step(s0, load(a), load(b));
      s1 = step(s1, load(a + aGap), load(b + bGap));
      s2 = step(s2, load(a + 2 * aGap), load(b + 2 * bGap));
      s3 = step(s3, load(a + 3 * aGap), load(b + 3 * bGap));
    }
    chains[i] = s0;
    chains[i + 1] = s1;
    chains[i + 2] = s2;
    chains[i + 3] = s3;
  }

  private static double one(double sum, long a, long b, Axis term, int depth) {
    for (int k = 0; k < depth; k++, a += term.a(), b += term.b()) {
      sum = step(sum, load(a), load(b));
    }
    return sum;
  }

  @Override
  public void finish(double[] chains, int count, long c, long step, boolean fresh) {
    for (int i = 0; i < count; i++, c += step) {
      double old = fresh ? ZERO : load(c);
      if (SINGLE) {
        Raw.setFloat(c, (float) chains[i] + (float) old);
      } else {
        Raw.setDouble(c, ADD.applyAsDouble(chains[i], old));
      }
      chains[i] = ZERO;
    }
  }

  private static double load(long address) {
    return SINGLE ? Raw.getFloat(address) : Raw.getDouble(address);
  }

  private static double step(double sum, double x, double y) {
    if (SINGLE) {
      return FUSED
          ? Math.fma((float) x, (float) y, (float) sum)
          : (float) sum + (float) x * (float) y;
    }
    return FUSED ? Math.fma(x, y, sum) : ADD.applyAsDouble(sum, MULTIPLY.applyAsDouble(x, y));
  }
}
