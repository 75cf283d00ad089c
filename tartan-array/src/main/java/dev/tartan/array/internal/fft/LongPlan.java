package dev.tartan.array.internal.fft;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Parallel.RangeTask;

/** The complex transforms of one length, for one line at a time on all threads. It is immutable. */
sealed interface LongPlan permits TwoSteps, LongChirp {
  static LongPlan of(int length) {
    return Plans.kept(LongPlan.class, length, LongPlan::create);
  }

  private static LongPlan create(int length) {
    int rows = TwoSteps.rows(length);
    boolean fillsLanes = rows > Lanes.COUNT / 2;
    return fillsLanes && length / rows <= Math.max(AxisFft.LONGEST_IN_LANES, 8 * rows)
        ? new TwoSteps(length)
        : new LongChirp(length);
  }

  /** Runs a loop that does a few operations to each of {@code count} elements. */
  static void forElements(long count, RangeTask task) {
    Parallel.ranges(count, 2 * AxisFft.GRAIN, task);
  }

  /** Does FORWARD or INVERSE into a complex line that does not overlap the source. */
  void run(Kind kind, Line source, Line target);
}
