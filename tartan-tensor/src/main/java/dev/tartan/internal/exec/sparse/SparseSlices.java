package dev.tartan.internal.exec.sparse;

import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Indices;
import java.util.Arrays;

/** Parts of sparse tensors. Indices are in range and not negative. All of it is collective. */
public final class SparseSlices {
  private SparseSlices() {}

  /** The elements that one slice for each axis selects. */
  public static SparseShard slice(SparseShard tensor, Slice[] slices) {
    int[] survivors = new int[slices.length];
    Arrays.setAll(survivors, a -> slices[a].equals(new Slice(0, 1, tensor.extent(a))) ? a : -1);
    if (AxisLists.isLeading(survivors)) {
      return tensor;
    }
    return SparseAssembly.rearrange(
        tensor,
        Arrays.stream(slices).mapToLong(Slice::count).toArray(),
        survivors,
        entries -> {
          EntryList inside = entries;
          for (int axis = 0; axis < slices.length; axis++) {
            inside = survivors[axis] < 0 ? slice(inside, axis, slices[axis]) : inside;
          }
          return inside;
        });
  }

  private static EntryList slice(EntryList entries, int axis, Slice slice) {
    long start = slice.start();
    long step = slice.step();
    long count = slice.count();
    if (step == 1) {
      return entries
          .where(axis, index -> index >= start && index - start < count)
          .mapAxis(axis, count, index -> index - start);
    }
    return entries
        .where(axis, index -> selects(slice, index))
        .mapAxis(axis, count, index -> (index - start) / step);
  }

  static boolean selects(Slice slice, long index) {
    long steps = (index - slice.start()) / slice.step();
    return steps >= 0 && steps < slice.count() && slice.start() + steps * slice.step() == index;
  }

  /** The tensor whose slice i along an axis is this one's slice {@code indices[i]}. */
  public static SparseShard take(SparseShard tensor, int axis, long[] indices) {
    long[] shape = tensor.shape();
    shape[axis] = indices.length;
    int[] survivors = AxisLists.range(0, shape.length);
    survivors[axis] = -1;
    return SparseAssembly.rearrange(
        tensor,
        shape,
        survivors,
        entries -> entries.pick(axis, Indices.of(Strided.of(NdArray.of(indices)))));
  }
}
