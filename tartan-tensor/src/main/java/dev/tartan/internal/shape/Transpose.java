package dev.tartan.internal.shape;

import dev.tartan.Tensor;
import dev.tartan.array.internal.Axes;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.SparseTensor;
import dev.tartan.layout.internal.Distributions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Reorders axes. Each takes its placement along, so nothing moves between ranks. */
public final class Transpose {
  private Transpose() {}

  public static Tensor of(Tensor tensor, int[] axes) {
    int[] order = Axes.permutation(axes, tensor.ndim());
    return switch (tensor) {
      case DenseTensor dense -> view(dense, order);
      case SparseTensor sparse -> sparse.transposed(order);
    };
  }

  public static DenseTensor view(DenseTensor tensor, int[] order) {
    return new DenseTensor(
        tensor.world(),
        Distributions.permute(tensor.distribution(), order),
        tensor.shard().transpose(order));
  }

  /** Returns the order that puts {@code axes} side by side from {@code position} on. */
  public static int[] moving(int ndim, int position, int... axes) {
    List<Integer> moved = IntStream.of(axes).boxed().toList();
    List<Integer> order = new ArrayList<>(IntStream.range(0, ndim).boxed().toList());
    order.removeAll(moved);
    order.addAll(position, moved);
    return order.stream().mapToInt(Integer::intValue).toArray();
  }

  public static int[] inverse(int[] order) {
    int[] inverse = new int[order.length];
    for (int axis = 0; axis < order.length; axis++) {
      inverse[order[axis]] = axis;
    }
    return inverse;
  }
}
