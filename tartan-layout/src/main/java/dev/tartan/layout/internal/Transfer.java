package dev.tartan.layout.internal;

import dev.tartan.layout.Distribution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A request to copy a strided box of one distributed tensor into a box of another, with one {@link
 * AxisCopy} for each target axis. It holds every input of a {@link TransferPlan}.
 */
public record Transfer(Distribution source, Distribution target, List<AxisCopy> axes) {
  /** Checks that the meshes have the same ranks and that the boxes lie inside the tensors. */
  public Transfer {
    axes = List.copyOf(axes);
    if (source.mesh().size() != target.mesh().size()) {
      throw new IllegalArgumentException(
          "cannot move a tensor on %d ranks to %s, which has %d"
              .formatted(source.mesh().size(), target, target.mesh().size()));
    }
    if (source.ndim() != target.ndim() || axes.size() != target.ndim()) {
      throw shapesDiffer(source, target);
    }
    boolean[] seen = new boolean[source.ndim()];
    for (int axis = 0; axis < seen.length; axis++) {
      AxisCopy copy = axes.get(axis);
      int from = copy.sourceAxis();
      if (from < 0 || from >= seen.length || seen[from]) {
        throw new IllegalArgumentException("the source axes are not a permutation: " + axes);
      }
      seen[from] = true;
      checkInside(copy.sourceStart(), copy.sourceStep(), copy.count(), source.extent(from));
      checkInside(copy.targetStart(), copy.targetStep(), copy.count(), target.extent(axis));
    }
  }

  /** Moves a whole tensor. */
  public static Transfer of(Distribution source, Distribution target) {
    return permuted(source, target, IntStream.range(0, source.ndim()).toArray());
  }

  /** Moves a whole tensor, so that target axis i is source axis {@code permutation[i]}. */
  public static Transfer permuted(Distribution source, Distribution target, int... permutation) {
    if (permutation.length != target.ndim()) {
      throw shapesDiffer(source, target);
    }
    List<AxisCopy> axes = new ArrayList<>();
    for (int axis = 0; axis < permutation.length; axis++) {
      if (source.extent(permutation[axis]) != target.extent(axis)) {
        throw shapesDiffer(source, target);
      }
      axes.add(AxisCopy.all(permutation[axis], target.extent(axis)));
    }
    return new Transfer(source, target, axes);
  }

  /** Copies as stated along {@code along.sourceAxis()}, and everything along the other axes. */
  public static Transfer along(Distribution source, Distribution target, AxisCopy along) {
    List<AxisCopy> axes = new ArrayList<>();
    for (int axis = 0; axis < source.ndim(); axis++) {
      axes.add(axis == along.sourceAxis() ? along : AxisCopy.all(axis, source.extent(axis)));
    }
    return new Transfer(source, target, axes);
  }

  private static void checkInside(long start, long step, long count, long extent) {
    boolean inside =
        start >= 0
            && start < extent
            && count - 1 <= (step > 0 ? (extent - 1 - start) / step : -(start / step));
    if (count > 0 && !inside) {
      throw new IllegalArgumentException(
          "%d indices from %d in steps of %d leave an axis of extent %d"
              .formatted(count, start, step, extent));
    }
  }

  private static IllegalArgumentException shapesDiffer(Distribution source, Distribution target) {
    return new IllegalArgumentException(
        "a tensor of shape %s does not fit a distribution of shape %s"
            .formatted(Arrays.toString(source.shape()), Arrays.toString(target.shape())));
  }
}
