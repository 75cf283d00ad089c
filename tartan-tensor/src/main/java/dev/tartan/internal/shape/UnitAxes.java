package dev.tartan.internal.shape;

import dev.tartan.Tensor;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Slice;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.SparseTensor;
import dev.tartan.internal.sparse.SparseShapes;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.stream.IntStream;

/** Adds and removes axes of extent 1. */
public final class UnitAxes {
  private UnitAxes() {}

  public static Tensor insert(Tensor tensor, int axis) {
    return switch (tensor) {
      case DenseTensor dense ->
          new DenseTensor(
              dense.world(),
              Distributions.insertAxis(dense.distribution(), axis, 1),
              dense.shard().insertAxis(axis));
      case SparseTensor sparse -> SparseShapes.expandDims(sparse, axis);
    };
  }

  public static Tensor squeeze(Tensor tensor, int[] axes) {
    if (axes.length == 0) {
      return drop(
          tensor, IntStream.range(0, tensor.ndim()).filter(a -> tensor.extent(a) == 1).toArray());
    }
    int[] normalized = Axes.distinct(axes, tensor.ndim());
    for (int axis : normalized) {
      if (tensor.extent(axis) != 1) {
        throw new IllegalArgumentException(
            "cannot squeeze axis " + axis + " of shape " + Axes.format(tensor.shape()));
      }
    }
    return drop(tensor, normalized);
  }

  /** Returns the tensor at one index of an axis, without that axis. */
  public static Tensor select(Tensor tensor, int axis, long index) {
    return drop(Slicing.along(tensor, axis, new Slice(index, 1, 1)), axis);
  }

  /** Removes unit axes. The ranks that one was cut over share another axis instead. */
  public static Tensor drop(Tensor tensor, int... axes) {
    if (axes.length == 0) {
      return tensor;
    }
    return switch (tensor) {
      case DenseTensor dense -> {
        Distribution whole = Distributions.makeWhole(dense.distribution(), axes);
        Distribution dropped = Distributions.dropAxes(whole, axes);
        long[] local = dropped.localShape(dense.world().rank());
        yield new DenseTensor(
            dense.world(), dropped, dense.redistribute(whole).shard().reshape(local));
      }
      case SparseTensor sparse -> SparseShapes.squeeze(sparse, axes);
    };
  }
}
