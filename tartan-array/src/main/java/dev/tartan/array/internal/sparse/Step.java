package dev.tartan.array.internal.sparse;

/** The step of loops over short rows. */
public final class Step {
  /**
   * Always 1, but not a constant to the JIT. It turns a loop with a constant step into a nest of
   * unrolled loops, whose set-up costs more than the few entries of a typical row.
   */
  @SuppressWarnings("NonFinalStaticField")
  public static long one = 1;

  private Step() {}
}
