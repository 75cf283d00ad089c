package dev.tartan.array.internal.contract;
import dev.tartan.array.internal.Raw;
import java.lang.invoke.MethodHandles;
import java.util.function.DoubleBinaryOperator;
import dev.tartan.array.internal.ClassClones;

/** Copied for each semiring and element type. Plus-times rounds just as a register tile does. */
final class ChainLoops implements OrderedChains.Loops {
  private static final DoubleBinaryOperator ADD = constant(0, DoubleBinaryOperator.class);
  private static final DoubleBinaryOperator MULTIPLY = constant(1, DoubleBinaryOperator.class);
  private static final double ZERO = constant(2, Double.class);
  private static final boolean SINGLE = constant(3, Integer.class) == Float.BYTES;
  private static final boolean PLUS_TIMES = constant(4, Boolean.class);

  private static <T> T constant(int index, Class<T> type) {
    return ClassClones.constant(MethodHandles.lookup(), index, type);
  }

  @Override
  public void add(OrderedSums block, long[] a, long[] b, long[] c, int count, boolean fresh) {
    // A chain waits for its last step, so four run side by side; the last may be repeated.
    for (int i = 0; i < count; i += 4) {
      if (SINGLE) {
        fourFloats(block, a, b, c, i, count - 1, fresh);
      } else {
        fourDoubles(block, a, b, c, i, count - 1, fresh);
      }
    }
  }

  private static void fourDoubles(OrderedSums block, long[] a, long[] b, long[] c, int i, int last, boolean fresh) {
    int i1 = Math.min(i + 1, last);
    int i2 = Math.min(i + 2, last);
    int i3 = Math.min(i + 3, last);
    double s0 = ZERO;
    double s1 = ZERO;
    double s2 = ZERO;
    double s3 = ZERO;
    long a0 = a[i], a1 = a[i1], a2 = a[i2], a3 = a[i3];
    long b0 = b[i], b1 = b[i1], b2 = b[i2], b3 = b[i3];
    long aStart = block.startInA();
    long bStart = block.startInB();
    long[] inA = block.inA;
    long[] inB = block.inB;
    for (int k = 0, depth = block.depth(); k < depth; k++) {
      long x = aStart + inA[k];
      long y = bStart + inB[k];
      s0 = step(s0, Raw.getDouble(a0 + x), Raw.getDouble(b0 + y));
      s1 = step(s1, Raw.getDouble(a1 + x), Raw.getDouble(b1 + y));
      s2 = step(s2, Raw.getDouble(a2 + x), Raw.getDouble(b2 + y));
      s3 = step(s3, Raw.getDouble(a3 + x), Raw.getDouble(b3 + y));
    }
    for (int at = i; at <= i3; at++) {
      double sum = at == i ? s0 : at == i1 ? s1 : at == i2 ? s2 : s3;
      Raw.setDouble(c[at], ADD.applyAsDouble(sum, fresh ? ZERO : Raw.getDouble(c[at])));
    }
  }

  /** Only plus-times computes in single precision. */
  private static void fourFloats(OrderedSums block, long[] a, long[] b, long[] c, int i, int last, boolean fresh) {
    int i1 = Math.min(i + 1, last);
    int i2 = Math.min(i + 2, last);
    int i3 = Math.min(i + 3, last);
    float s0 = 0;
    float s1 = 0;
    float s2 = 0;
    float s3 = 0;
    for (int k = 0, depth = block.depth(); k < depth; k++) {
      long x = block.startInA() + block.inA[k];
      long y = block.startInB() + block.inB[k];
      s0 = step(s0, Raw.getFloat(a[i] + x), Raw.getFloat(b[i] + y));
      s1 = step(s1, Raw.getFloat(a[i1] + x), Raw.getFloat(b[i1] + y));
      s2 = step(s2, Raw.getFloat(a[i2] + x), Raw.getFloat(b[i2] + y));
      s3 = step(s3, Raw.getFloat(a[i3] + x), Raw.getFloat(b[i3] + y));
    }
    for (int at = i; at <= i3; at++) {
      float sum = at == i ? s0 : at == i1 ? s1 : at == i2 ? s2 : s3;
      Raw.setFloat(c[at], sum + (fresh ? 0 : Raw.getFloat(c[at])));
    }
  }

  private static double step(double sum, double x, double y) {
    return PLUS_TIMES && Registers.FUSED
        ? Math.fma(x, y, sum)
        : ADD.applyAsDouble(sum, MULTIPLY.applyAsDouble(x, y));
  }

  private static float step(float sum, float x, float y) {
    return Registers.FUSED ? Math.fma(x, y, sum) : sum + x * y;
  }
}
