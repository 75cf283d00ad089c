package dev.tartan.array.internal.sparse;

/** What loops over short rows hide from the JIT. */
public final class Step {
  /**
   * Always 1, but not a constant to the JIT. It turns a loop with a constant step into a nest of
   * unrolled loops, whose set-up costs more than the few entries of a typical row.
   */
  @SuppressWarnings("NonFinalStaticField")
  public static long one = 1;

  private Step() {}

  /** Does nothing, but so that the JIT must still carry out the loads that gave a number. */
  static void use(long number) {
    if (number == Long.MIN_VALUE) {
      one = 1;
    }
  }
}
