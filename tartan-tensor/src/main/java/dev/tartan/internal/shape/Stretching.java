package dev.tartan.internal.shape;

import dev.tartan.Tensor;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.SparseTensor;
import dev.tartan.internal.sparse.SparseShapes;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Broadcasts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Broadcasts tensors to larger shapes. */
public final class Stretching {
  private Stretching() {}

  public static Tensor to(Tensor tensor, long[] shape) {
    return switch (tensor) {
      case DenseTensor dense -> dense(dense, shape);
      case SparseTensor sparse -> {
        requireFits(sparse.shape(), shape);
        yield SparseShapes.broadcastTo(sparse, shape);
      }
    };
  }

  public static DenseTensor dense(DenseTensor tensor, long... shape) {
    requireFits(tensor.shape(), shape);
    Axes.size(shape);
    Distribution result = Broadcasts.stretch(tensor.distribution(), shape);
    Strided shard = tensor.redistribute(Broadcasts.operand(result, tensor.shape())).shard();
    return new DenseTensor(
        tensor.world(), result, shard.broadcastTo(result.localShape(tensor.world().rank())));
  }

  private static void requireFits(long[] shape, long[] target) {
    int added = target.length - shape.length;
    boolean fits = added >= 0;
    for (int axis = 0; fits && axis < shape.length; axis++) {
      fits = shape[axis] == 1 || shape[axis] == target[axis + added];
    }
    if (!fits) {
      throw new IllegalArgumentException(
          "shape " + Axes.format(shape) + " does not broadcast to " + Axes.format(target));
    }
  }

  public static long[] commonShape(List<? extends Tensor> tensors) {
    long[] shape = {};
    for (Tensor tensor : tensors) {
      shape = Axes.broadcast(shape, tensor.shape());
    }
    return shape;
  }

  public static List<Tensor> together(List<Tensor> tensors) {
    long[] shape = commonShape(tensors);
    return tensors.stream().map(tensor -> to(tensor, shape)).toList();
  }

  public static List<Tensor> grids(List<Tensor> vectors) {
    List<Tensor> upright = new ArrayList<>();
    for (Tensor vector : vectors) {
      upright.add(vector.reshape(alongOneAxis(vectors.size(), upright.size(), vector.size())));
    }
    return together(upright);
  }

  /** Returns the shape that is 1 but for one axis. */
  public static long[] alongOneAxis(int ndim, int axis, long extent) {
    long[] shape = new long[ndim];
    Arrays.fill(shape, 1);
    shape[axis] = extent;
    return shape;
  }
}
