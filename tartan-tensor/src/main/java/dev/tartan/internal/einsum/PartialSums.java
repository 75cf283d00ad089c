package dev.tartan.internal.einsum;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.move.MeshComms;
import dev.tartan.internal.sparse.SparseRedistribution;
import dev.tartan.plan.internal.mapping.Reduction;
import java.util.Arrays;
import java.util.function.Supplier;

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
    Communicator group =
        MeshComms.along(world, reduction.partial().mesh(), reduction.group().meshAxes());
    if (!reduction.scatters()) {
      Strided sum = guard.run(partial::contiguous);
      return within(group, () -> group.reduction(sum, arguments.semiring.add()).inPlace().toAll());
    }
    int[] order = scatterOrder();
    Strided swapped = partial.transpose(order);
    long[] shape = swapped.shape();
    long[] bounds = reduction.shares(shape[0]);
    long[] rows = new long[group.size()];
    Arrays.setAll(rows, member -> bounds[member + 1] - bounds[member]);
    shape[0] = rows[group.rank()];
    Strided source = guard.run(swapped::contiguous);
    Strided share = guard.run(() -> Strided.empty(arguments.dtype, shape));
    return within(
            group,
            () -> group.reduction(source, arguments.semiring.add()).into(share).scatter(rows))
        .transpose(order);
  }

  /** Runs a group's collective, whose failure the other groups must hear of too. */
  private Strided within(Communicator group, Supplier<Strided> collective) {
    return group.size() == arguments.world.size() ? collective.get() : guard.run(collective);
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
