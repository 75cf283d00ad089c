package dev.tartan.plan.internal.program;

import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.mapping.Spread;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows the last step: moving the product to its final distribution, and then adding the
 * addend. All partial sums are gone by now, so the addend counts exactly once.
 *
 * @param sparse whether the result is sparse
 * @param spread how the product first gets the result's axes, if it lacks some
 */
public record Finish(
    Distribution distribution,
    boolean sparse,
    @Nullable Spread spread,
    Script<Verb> script,
    List<Stage> stages) {
  /** What the actions of the finish do. */
  public enum Verb {
    /** Runs the steps. */
    COMPUTE,
    /** Moves the product to where the spread needs it. */
    ALIGN,
    /** Brings the mask to where the spread writes. */
    FETCH_MASK,
    /** Puts the product on a diagonal or broadcasts it, and applies the mask. */
    SPREAD,
    /** Moves the result to its final distribution. */
    PLACE,
    /** Brings the addend there. */
    FETCH_ADDEND,
    /** Adds the scaled addend. */
    ADD,
    /** Stores a dense result as a sparse one. */
    SPARSIFY
  }
}
