package dev.tartan.io.internal;

import dev.tartan.Tensor;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.TensorHandle;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import java.util.Arrays;

/** Walks an array in row-major order, a bounded number of elements at a time. */
public final class Slabs {
  private Slabs() {}

  /** Takes consecutive elements, the first of which has the row-major index {@code first}. */
  public interface Consumer<A> {
    void accept(long first, A elements);
  }

  private interface Slicer<A> {
    A slice(A array, int axis, long start, long stop);
  }

  /**
   * Gives each rank its even share of each slab, dense and contiguous. Collective, and all ranks
   * are called equally often, so {@code consumer} may communicate.
   */
  public static void of(Tensor tensor, long elementsPerRank, Consumer<Strided> consumer) {
    int ranks = tensor.world().size();
    Consumer<Tensor> shareOut =
        (first, slab) -> {
          Tensor dense = slab.isSparse() ? slab.toDense() : slab;
          long size = Axes.size(dense.shape());
          Distribution even = Distribution.split(ranks, 0, size);
          Strided share = Strided.of(dense.reshape(size).redistribute(even).local());
          long before = even.indices(tensor.world().rank(), 0).first();
          consumer.accept(first + before, share.contiguous());
        };
    new Walk<>(tensor.shape(), elementsPerRank * ranks, Slabs::slice, shareOut).from(tensor, 0, 0);
  }

  /** Gives the elements of one rank's array in contiguous pieces. */
  public static void of(Strided array, long elements, Consumer<Strided> consumer) {
    Consumer<Strided> pack = (first, slab) -> consumer.accept(first, slab.contiguous());
    new Walk<>(array.shape(), elements, Strided::slice, pack).from(array, 0, 0);
  }

  /**
   * Returns this rank's block of a slab, dense, where rank r starts at {@code boundaries[r]}.
   * Collective.
   */
  public static Strided dealt(Tensor slab, int axis, long[] boundaries) {
    Distribution blocks =
        Distribution.replicated(Mesh.of("x", slab.world().size()), slab.shape())
            .withBlocks(axis, boundaries, "x");
    return Strided.of(slab.redistribute(blocks).toDense().local());
  }

  private static Tensor slice(Tensor tensor, int axis, long start, long stop) {
    return TensorHandle.tensor(TensorHandle.value(tensor).slice(axis, start, stop - start));
  }

  private static final class Walk<A> {
    private final long[] shape;
    private final long budget;
    private final Slicer<A> slicer;
    private final Consumer<A> consumer;

    Walk(long[] shape, long budget, Slicer<A> slicer, Consumer<A> consumer) {
      this.shape = shape;
      this.budget = budget;
      this.slicer = slicer;
      this.consumer = consumer;
    }

    /** Walks {@code part}, which has one index on each axis before {@code axis}. */
    void from(A part, int axis, long first) {
      long size = Axes.size(Arrays.copyOfRange(shape, axis, shape.length));
      if (size <= budget) {
        try (MemoryScope _ = MemoryScope.open()) {
          if (size > 0) {
            consumer.accept(first, part);
          }
        }
        return;
      }
      long rowSize = size / shape[axis];
      long step = Math.max(1, budget / rowSize);
      for (long start = 0; start < shape[axis]; start += step) {
        try (MemoryScope _ = MemoryScope.open()) {
          A rows = slicer.slice(part, axis, start, Math.min(start + step, shape[axis]));
          if (rowSize <= budget) {
            consumer.accept(first + start * rowSize, rows);
          } else {
            from(rows, axis + 1, first + start * rowSize);
          }
        }
      }
    }
  }
}
