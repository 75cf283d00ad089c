package dev.tartan.plan.internal.mapping;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.Placement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How partial results are added up.
 *
 * @param partial which part of the output each rank holds a partial sum of
 * @param group stands for the ranks that add: its parts are their positions along its mesh axes
 * @param scatterAxis the output axis along which they share out the sum, or {@link #EVERYWHERE}
 */
public record Reduction(Distribution partial, Placement group, int scatterAxis) {
  /** Every rank of a group gets the whole sum. */
  public static final int EVERYWHERE = -1;

  private static final int AXES_TO_TRY = 3;

  /** The ways to add along these mesh axes; just one, which does nothing, if there are none. */
  public static List<Reduction> candidates(Distribution partial, int[] meshAxes) {
    Placement group = Placement.blocks(partial.mesh(), 0, meshAxes);
    List<Reduction> found = new ArrayList<>(List.of(new Reduction(partial, group, EVERYWHERE)));
    IntStream.range(0, meshAxes.length == 0 ? 0 : partial.ndim())
        .filter(axis -> partial.placement(axis).kind() != Placement.Kind.CYCLIC)
        .filter(axis -> partial.placement(axis).largestPart() > 1)
        .boxed()
        .sorted(Comparator.comparing(axis -> partial.placement(axis).largestPart() < group.parts()))
        .limit(AXES_TO_TRY)
        .forEach(axis -> found.add(new Reduction(partial, group, axis)));
    return found;
  }

  /** Whether any ranks hold different partial sums of the same elements. */
  public boolean isNeeded() {
    return group.parts() > 1;
  }

  /** Whether each rank keeps only a part of its group's sum. */
  public boolean scatters() {
    return scatterAxis != EVERYWHERE;
  }

  /** The distribution of the sum. A scatter cuts each block of its axis evenly among the group. */
  public Distribution result() {
    if (!scatters()) {
      return partial;
    }
    Placement outer = partial.placement(scatterAxis);
    int members = group.parts();
    long[] boundaries = new long[outer.parts() * members + 1];
    for (int part = 0; part < outer.parts(); part++) {
      IndexRuns block = outer.indices(part);
      long[] inner = shares(block.size());
      for (int member = 1; member <= members; member++) {
        boundaries[part * members + member] = block.first() + inner[member];
      }
    }
    int[] meshAxes =
        IntStream.concat(Arrays.stream(outer.meshAxes()), Arrays.stream(group.meshAxes()))
            .toArray();
    return partial.with(scatterAxis, Placement.blocks(partial.mesh(), boundaries, meshAxes));
  }

  /** The boundaries at which a group cuts a block of this length among its members. */
  public long[] shares(long length) {
    return Placement.blocks(partial.mesh(), length, group.meshAxes()).boundaries();
  }
}
