package dev.tartan.internal.einsum;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.move.MeshComms;
import dev.tartan.internal.sparse.SparseRedistribution;
import dev.tartan.layout.internal.RankGroups;
import dev.tartan.plan.internal.mapping.Mapping;
import dev.tartan.plan.internal.mapping.Reduction;
import java.util.Arrays;

/** Adds up the partial results of the ranks that shared a summed index. */
record PartialSums(Arguments arguments, Reduction reduction, Guard guard) {
  /** An uninitialised partial result, laid out so that each member's share is one run of bytes. */
  Strided allocate() {
    long[] shape = reduction.partial().localShape(arguments.world.rank());
    if (reduction.scatterAxis() <= 0) {
      return Strided.empty(arguments.dtype, shape);
    }
    int[] order = scatterOrder();
    long[] stored = Arrays.stream(order).mapToLong(axis -> shape[axis]).toArray();
    return Strided.empty(arguments.dtype, stored).transpose(order);
  }

  /** This rank's shard of the sum. It may overwrite {@code partial}. Collective. */
  Term sum(Term partial) {
    if (!reduction.isNeeded()) {
      return partial;
    }
    try (MemoryScope scope = MemoryScope.open()) {
      return Shards.keep(
          scope,
          switch (partial) {
            case Term.Dense(Strided array, int[] labels) -> Term.of(sum(array), labels);
            case Term.Sparse(SparseBlock block, int[] labels) -> Term.of(sum(block), labels);
          });
    }
  }

  private Strided sum(Strided partial) {
    RankWorld world = arguments.world;
    Communicator group = MeshComms.along(world, reduction.partial().mesh(), reduction.group().meshAxes());
    if (!reduction.scatters()) {
      Strided sum = guard.run(partial::contiguous);
      group.allReduceInPlace(sum, arguments.semiring.add());
      return sum;
    }
    int[] order = scatterOrder();
    Strided swapped = partial.transpose(order);
    long[] shape = swapped.shape();
    long[] bounds = reduction.shares(shape[0]);
    long rowSize = shape[0] == 0 ? 0 : swapped.size() / shape[0];
    long[] counts = new long[group.size()];
    Arrays.setAll(counts, member -> (bounds[member + 1] - bounds[member]) * rowSize);
    shape[0] = bounds[group.rank() + 1] - bounds[group.rank()];
    Strided[] buffers =
        guard.run(() -> new Strided[] {swapped.contiguous(), Strided.empty(arguments.dtype, shape)});
    group.reduceScatter(buffers[0], buffers[1], counts, arguments.semiring.add());
    return buffers[1].transpose(order);
  }

  private SparseBlock sum(SparseBlock partial) {
    return SparseRedistribution.reduce(
        arguments.world, partial, reduction.partial(), reduction.group().meshAxes(), reduction.result(), arguments.semiring.add());
  }

  /** Swaps the scattered axis with the first, so it is its own inverse. */
  private int[] scatterOrder() {
    int[] order = new int[reduction.partial().ndim()];
    Arrays.setAll(order, axis -> axis);
    order[0] = reduction.scatterAxis();
    order[reduction.scatterAxis()] = 0;
    return order;
  }
}
