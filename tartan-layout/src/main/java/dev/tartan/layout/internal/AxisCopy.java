package dev.tartan.layout.internal;

/**
 * One target axis of a {@link Transfer}: for k below {@code count}, target index {@code targetStart
 * + k * targetStep} takes index {@code sourceStart + k * sourceStep} of source axis {@code
 * sourceAxis}. Steps may be negative, but not zero.
 */
public record AxisCopy(
    int sourceAxis,
    long sourceStart,
    long sourceStep,
    long targetStart,
    long targetStep,
    long count) {

  /** Normalises the steps of short copies, so that a huge unused step cannot overflow later. */
  public AxisCopy {
    if (count < 0 || sourceStep == 0 || targetStep == 0) {
      throw new IllegalArgumentException("a copy needs non-zero steps and a count of at least 0");
    }
    if (count <= 1) {
      sourceStep = 1;
      targetStep = 1;
    }
  }

  /** Copies {@code count} consecutive indices. */
  public static AxisCopy range(int sourceAxis, long sourceStart, long targetStart, long count) {
    return new AxisCopy(sourceAxis, sourceStart, 1, targetStart, 1, count);
  }

  /** Copies a slice of the source to the start of the target axis. */
  public static AxisCopy slice(int sourceAxis, long start, long step, long count) {
    return new AxisCopy(sourceAxis, start, step, 0, 1, count);
  }

  /** Copies a whole axis. */
  public static AxisCopy all(int sourceAxis, long extent) {
    return range(sourceAxis, 0, 0, extent);
  }
}
