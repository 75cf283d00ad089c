package dev.tartan.plan.internal.program;

import dev.tartan.plan.internal.mapping.Mapping;
import dev.tartan.plan.internal.mapping.Operand;
import dev.tartan.plan.internal.mapping.Reduction;
import dev.tartan.plan.internal.mapping.Rounds;
import dev.tartan.plan.internal.mapping.Segments;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One distributed product. In each round, feed the inputs and run the kernel; then reduce.
 *
 * @param feeds the inputs, and last the mask if this step applies it
 * @param segments how the sums are cut in reproducible mode, if they are
 */
public record Step(
    List<Feed> feeds,
    Kernel kernel,
    Script<Verb> script,
    Mapping mapping,
    Rounds rounds,
    Reduction reduction,
    @Nullable Segments segments,
    Operand result,
    double flops,
    List<Stage> stages) {

  /** What the actions of a step do. */
  public enum Verb {
    /** Brings the feed whose slot this is: all of it, a range, or this round's panel. */
    FETCH,
    /** Brings the next round's panel, if there is one. */
    FETCH_NEXT,
    /** Transposes the one feed. */
    VIEW,
    /** Makes the dense array that the rounds write. */
    ALLOCATE,
    /** Does nothing, but counts memory that the rounds will take and keep. */
    RESERVE,
    /** Runs the dense kernel, which adds to the result or writes this round's panel of it. */
    WRITE,
    /** The same on another thread, if a round follows. It keeps the feeds until it is awaited. */
    START_WRITING,
    /** Waits for that thread. */
    AWAIT,
    /** Runs the kernel, which makes a new partial result. */
    MULTIPLY,
    /** Adds the piece to the result. */
    MERGE,
    /** Adds up the ranks' partial results. */
    REDUCE,
    /** Copies the piece into this round's panel of the result. */
    COPY_PANEL,
    /** Adds the sparse piece to a list of panels. */
    APPEND_PANEL,
    /** Makes one block of that list. */
    JOIN_PANELS,
    /** Runs the kernel on each of this rank's segments. */
    SUM_EACH_SEGMENT,
    /** Adds up all ranks' segments in bins. */
    ADD_SEGMENTS
  }

  /** The kinds of local kernel. */
  public enum Kernel {
    /** Nothing is computed: the result is a transposed view of the one dense input. */
    VIEW,
    /** A contraction of dense blocks. */
    DENSE,
    /** A contraction that walks the entries of a sparse input or mask. */
    SPARSE
  }

  /** Whether the last feed is the mask. */
  public boolean isMasked() {
    return feeds.getLast().value().id() == Operand.MASK;
  }

  /** The output axis of which each round makes a panel, or -1 if the rounds add up. */
  public int outputPanelAxis() {
    return result.labels().indexOf(rounds.label());
  }
}
