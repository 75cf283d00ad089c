package dev.tartan.plan.internal.program;

import dev.tartan.plan.internal.cost.Effort;
import org.jspecify.annotations.Nullable;

/**
 * One line of a {@link Script}. What it makes replaces what its slot held, which is then freed.
 *
 * @param verb what it does, or null if it only empties the slot
 * @param stage the position of the stage that shows it, or {@link #UNSHOWN}
 * @param effort its time and traffic over all rounds, and its memory in one; if it keeps nothing,
 *     it works in place
 */
public record Action<V>(@Nullable V verb, int slot, int stage, Effort effort) {
  /** The stage of an action that costs nothing. */
  public static final int UNSHOWN = -1;
}
