package dev.tartan.plan.internal.program;

import java.util.List;

/**
 * What a rank does in a step, or in the finish. All that lives from one action to the next lies in
 * a numbered slot. The executor fills and empties the slots as the actions say, and the planner
 * adds up the same slots to price the memory.
 *
 * @param <V> the verbs
 */
public record Script<V>(
    List<Action<V>> before, List<Action<V>> eachRound, List<Action<V>> after, int slots) {
  /** The slot of the result. */
  public static final int RESULT = 0;

  /** The slot of what is about to join the result: one round's part, a mask or an addend. */
  public static final int PIECE = 1;

  /** The slot of what a kernel holds while other actions run. */
  public static final int KERNEL = 2;

  /** The slot of a step's first feed. The others follow. */
  public static final int FEEDS = 3;
}
