package dev.tartan.internal.shape;

import dev.tartan.Tensor;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.create.Export;
import dev.tartan.internal.index.Operands;
import dev.tartan.internal.index.Taking;
import dev.tartan.internal.move.Worlds;
import dev.tartan.layout.internal.Distributions;
import java.util.List;

/** Repeats elements: a new axis is broadcast, and then merged with its neighbour. */
public final class Repeating {
  private Repeating() {}

  public static Tensor tile(Tensor tensor, long[] counts) {
    Tensor result = tensor;
    while (result.ndim() < counts.length) {
      result = UnitAxes.insert(result, 0);
    }
    for (int back = 1; back <= counts.length; back++) {
      int axis = result.ndim() - back;
      result = merged(result, axis, axis, counts[counts.length - back]);
    }
    return result;
  }

  public static Tensor each(Tensor tensor, long count, int axis) {
    return merged(tensor, axis, axis + 1, count);
  }

  private static Tensor merged(Tensor tensor, int axis, int newAxis, long count) {
    requireNotNegative(count);
    if (count == 1) {
      return tensor;
    }
    long[] shape = tensor.shape();
    shape[axis] = Axes.size(shape[axis], count);
    Tensor expanded = UnitAxes.insert(tensor, newAxis);
    long[] stretched = expanded.shape();
    stretched[newAxis] = count;
    return Stretching.to(expanded, stretched).reshape(shape);
  }

  public static Tensor each(Tensor tensor, Tensor counts, int axis) {
    List<Tensor> operands = Worlds.common(List.of(tensor, counts));
    Operands.requireIntegers(counts, "repeat's counts");
    long extent = tensor.extent(axis);
    if (counts.ndim() > 1 || (counts.size() != 1 && counts.size() != extent)) {
      throw new IllegalArgumentException(
          "counts of shape %s do not fit an axis of size %d"
              .formatted(Axes.format(counts.shape()), extent));
    }
    DenseTensor each = Stretching.dense(Export.dense(operands.getLast()), extent);
    return Taking.of(operands.getFirst(), Temporaries.freed(() -> indices(each)), axis);
  }

  /** Returns each index of a vector of counts, as often as its count says. */
  public static DenseTensor indices(DenseTensor counts) {
    requireNotNegative(Operands.bounds(counts)[0]);
    DenseTensor split = Splits.along(counts, 0);
    long first = split.distribution().indices(split.world().rank(), 0).first();
    Strided mine = split.world().comm().agree(() -> Sequences.repeated(first, split.shard()));
    DenseTensor indices = Splits.join(split.world(), mine, 0);
    return indices.redistribute(Distributions.balanced(indices.distribution()));
  }

  private static void requireNotNegative(long count) {
    if (count < 0) {
      throw new IllegalArgumentException("cannot repeat something " + count + " times");
    }
  }
}
