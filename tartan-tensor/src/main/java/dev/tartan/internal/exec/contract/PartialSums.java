package dev.tartan.internal.exec.contract;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.exec.common.MeshComms;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.sparse.SparseRedistribution;
import dev.tartan.plan.internal.mapping.Reduction;
import java.util.Arrays;

/** Adds up the partial results of the ranks that shared a summed index. */
record PartialSums(Arguments arguments, Reduction reduction) {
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
    return Temporaries.freed(
        () ->
            switch (partial) {
              case Term.Dense(Strided array, int[] labels) -> Term.of(sum(array), labels);
              case Term.Sparse(SparseBlock block, int[] labels) -> Term.of(sum(block), labels);
            });
  }

  private Strided sum(Strided partial) {

    if (!reduction.scatters()) {
      Strided sum = partial.contiguous();
      return group().reduction(sum, arguments.semiring.add()).inPlace().toAll();
    }
    int[] order = scatterOrder();
    Strided swapped = partial.transpose(order);
    long[] shape = swapped.shape();
    long[] bounds = reduction.shares(shape[0]);
    long[] rows = new long[reduction.group().parts()];
    Arrays.setAll(rows, member -> bounds[member + 1] - bounds[member]);
    shape[0] = rows[reduction.group().partOfRank(arguments.world.rank())];
    Strided source = swapped.contiguous();
    Strided share = Strided.empty(arguments.dtype, shape);
    return group()
        .reduction(source, arguments.semiring.add())
        .into(share)
        .scatter(rows)
        .transpose(order);
  }

  private Communicator group() {
    return MeshComms.along(
        arguments.world, reduction.partial().mesh(), reduction.group().meshAxes());
  }

  private SparseBlock sum(SparseBlock partial) {
    return SparseRedistribution.reduce(
        arguments.world,
        partial,
        reduction.partial(),
        reduction.group().meshAxes(),
        reduction.result(),
        arguments.semiring.add());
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
