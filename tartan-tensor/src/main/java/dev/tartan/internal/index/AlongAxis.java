package dev.tartan.internal.index;

import dev.tartan.Index;
import dev.tartan.Tensor;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.Take;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.shape.Splits;
import dev.tartan.internal.shape.Stretching;
import dev.tartan.internal.shape.Temporaries;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Indexes each lane along one axis with a list of its own. */
public final class AlongAxis {
  private AlongAxis() {}

  public static DenseTensor take(Tensor tensor, Tensor indices, int axis) {
    List<DenseTensor> operands = Operands.dense("takeAlongAxis", tensor, indices);
    DenseTensor source = operands.getFirst();
    long[] shape = resultShape(tensor, indices, axis);
    boolean lanesAreHere =
        source.distribution().placement(axis).parts() == 1
            && (!Splits.isLocal(source) || Splits.isLocal(operands.getLast()))
            && IntStream.range(0, shape.length)
                .allMatch(a -> a == axis || shape[a] == source.extent(a));
    return Temporaries.freed(
        () ->
            lanesAreHere
                ? locally(source, operands.getLast(), axis, shape)
                : (DenseTensor) Selection.of(source, index(source, indices, axis)).read());
  }

  private static DenseTensor locally(
      DenseTensor tensor, DenseTensor indices, int axis, long[] shape) {
    RankWorld world = tensor.world();
    Distribution result = Distributions.reblock(tensor.distribution(), axis, shape[axis]);
    DenseTensor positions = Operands.positions(indices, tensor.extent(axis), axis);
    Strided beside = Stretching.dense(positions, shape).redistribute(result).shard();
    Strided shard =
        Temporaries.shard(
            world, tensor.dtype(), result, () -> Take.alongAxis(tensor.shard(), axis, beside));
    return new DenseTensor(world, result, shard);
  }

  /** Returns the advanced index that pairs each listed position with its lane. */
  public static Index index(Tensor tensor, Tensor indices, int axis) {
    resultShape(tensor, indices, axis);
    Index[] parts = new Index[tensor.ndim()];
    Arrays.setAll(parts, a -> Index.of(a == axis ? indices : lanes(tensor, a)));
    return Index.of(parts);
  }

  private static Tensor lanes(Tensor tensor, int axis) {
    long extent = tensor.extent(axis);
    return tensor
        .world()
        .arange(extent)
        .reshape(Stretching.alongOneAxis(tensor.ndim(), axis, extent));
  }

  private static long[] resultShape(Tensor tensor, Tensor indices, int axis) {
    Operands.requireIntegers(indices, "the indices");
    if (indices.ndim() != tensor.ndim()) {
      throw new IllegalArgumentException(
          "indices of shape %s need as many axes as the tensor's shape %s"
              .formatted(Axes.format(indices.shape()), Axes.format(tensor.shape())));
    }
    long[] shape = tensor.shape();
    shape[axis] = indices.extent(axis);
    return Axes.broadcast(shape, indices.shape());
  }
}
