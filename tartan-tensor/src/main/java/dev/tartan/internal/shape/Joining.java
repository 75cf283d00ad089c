package dev.tartan.internal.shape;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Slice;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.SparseTensor;
import dev.tartan.internal.create.Export;
import dev.tartan.internal.move.Worlds;
import dev.tartan.internal.sparse.SparseShapes;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Puts tensors end to end, and takes them apart again. */
public final class Joining {
  private Joining() {}

  public static Tensor concat(List<? extends Tensor> operands, int axis) {
    requireSome(operands);
    List<Tensor> tensors = Worlds.common(operands);
    long[] shape = tensors.getFirst().shape();
    int along = Axes.normalize(axis, shape.length);
    DType dtype = DType.BOOL;
    long extent = 0;
    for (Tensor tensor : tensors) {
      long[] other = tensor.shape();
      if (other.length != shape.length
          || IntStream.range(0, shape.length).anyMatch(a -> a != along && other[a] != shape[a])) {
        throw new IllegalArgumentException(
            "shapes %s and %s cannot be joined along axis %d"
                .formatted(Axes.format(shape), Axes.format(other), along));
      }
      dtype = dtype.promote(tensor.dtype());
      extent = Math.addExact(extent, other[along]);
    }

    if (tensors.stream().allMatch(Tensor::isSparse)) {
      return SparseShapes.concatenate(
          tensors.stream().map(SparseTensor.class::cast).toList(), along);
    }
    Distribution result = Distributions.reblock(model(tensors).distribution(), along, extent);
    return copyAll(tensors, along, dtype, result);
  }

  private static Tensor model(List<Tensor> tensors) {
    Tensor best = tensors.getFirst();
    for (Tensor tensor : tensors) {
      if (!tensor.isReplicated() && (best.isReplicated() || tensor.size() > best.size())) {
        best = tensor;
      }
    }
    return best;
  }

  private static DenseTensor copyAll(List<Tensor> tensors, int axis, DType dtype, Distribution to) {
    RankWorld world = RankWorld.of(tensors.getFirst().world());
    return Temporaries.freed(
        () -> {
          DenseTensor result = new DenseTensor(world, to, world.newShard(dtype, to));
          long start = 0;
          for (Tensor tensor : tensors) {
            Slice[] box =
                Slicing.allBut(to.shape(), axis, new Slice(start, 1, tensor.extent(axis)));
            Slicing.write(Export.dense(tensor.astype(dtype)), result, box);
            start += tensor.extent(axis);
          }
          return result;
        });
  }

  public static Tensor stack(List<? extends Tensor> tensors, int axis) {
    requireSome(tensors);
    long[] shape = tensors.getFirst().shape();
    int along = Axes.normalize(axis, shape.length + 1);
    for (Tensor tensor : tensors) {
      if (!Arrays.equals(tensor.shape(), shape)) {
        throw new IllegalArgumentException(
            "cannot stack shapes " + Axes.format(shape) + " and " + Axes.format(tensor.shape()));
      }
    }
    return concat(tensors.stream().map(tensor -> UnitAxes.insert(tensor, along)).toList(), along);
  }

  private static void requireSome(List<? extends Tensor> tensors) {
    if (tensors.isEmpty()) {
      throw new IllegalArgumentException("there must be at least one tensor to join");
    }
  }

  public static List<Tensor> unstack(Tensor tensor, int axis) {
    return LongStream.range(0, tensor.extent(axis))
        .mapToObj(index -> UnitAxes.select(tensor, axis, index))
        .toList();
  }

  public static List<Tensor> split(Tensor tensor, int sections, int axis) {
    if (sections < 1) {
      throw new IllegalArgumentException("cannot split a tensor into " + sections + " sections");
    }
    long[] cuts = new long[sections + 1];
    Arrays.setAll(cuts, i -> Parallel.boundary(tensor.extent(axis), sections, i));
    return IntStream.range(0, sections)
        .mapToObj(i -> Slicing.along(tensor, axis, new Slice(cuts[i], 1, cuts[i + 1] - cuts[i])))
        .toList();
  }

  public static Tensor roll(Tensor tensor, long shift, int axis) {
    long extent = tensor.extent(axis);
    long wrapped = extent == 0 ? 0 : Math.floorMod(shift, extent);
    if (wrapped == 0) {
      return tensor;
    }
    List<Tensor> halves =
        List.of(
            Slicing.along(tensor, axis, new Slice(extent - wrapped, 1, wrapped)),
            Slicing.along(tensor, axis, new Slice(0, 1, extent - wrapped)));
    return tensor.isSparse()
        ? concat(halves, axis)
        : copyAll(halves, axis, tensor.dtype(), tensor.distribution());
  }
}
