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
    Assembly assembly,
    Mapping mapping,
    Rounds rounds,
    Reduction reduction,
    @Nullable Segments segments,
    Operand result,
    double flops,
    List<Stage> stages) {

  // Handing a shorter kernel to another thread costs more than the overlap gains.
  private static final double OVERLAP_SECONDS = 2e-4;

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

  /** Whether the dense kernel runs while the next round's panels arrive. */
  public boolean overlaps() {
    double kernelSeconds =
        Stage.seconds(stages.stream().filter(s -> s.kind() == Stage.Kind.CONTRACT).toList());
    return mapping.mesh().size() > 1 && kernelSeconds >= OVERLAP_SECONDS * (double) rounds.count();
  }

  /** The output axis of which each round makes a panel, or -1 if the rounds add up. */
  public int outputPanelAxis() {
    return result.labels().indexOf(rounds.label());
  }
}
