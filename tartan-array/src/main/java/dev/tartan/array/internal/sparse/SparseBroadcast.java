package dev.tartan.array.internal.sparse;

import org.jspecify.annotations.Nullable;

/** Repeats a product along labels that it lacks, as a sparse block. */
public final class SparseBroadcast {
  private SparseBroadcast() {}

  /**
   * The entries that a mask keeps. A sparse mask confines the work to its own entries.
   *
   * @param labels distinct, with the product's among them in their order; the mask has them all
   * @param zero the elements of a dense product that need no entry
   */
  public static SparseBlock of(
      Term product, int[] labels, long[] shape, @Nullable Mask mask, Scalar zero) {
    if (mask != null && !mask.complemented() && mask.term() instanceof Term.Sparse) {
      return sampled(product, mask.asFactor(zero));
    }
    EntryList entries =
        EntryList.of(
            switch (product) {
              case Term.Sparse sparse -> sparse.block();
              case Term.Dense dense -> SparseBlocks.fromDense(dense.array(), zero);
            });
    for (int axis : AxisLists.positions(labels, AxisLists.without(labels, product.labels()))) {
      entries = entries.insertAxis(axis);
    }
    SparseBlock repeated = entries.broadcastTo(shape).toBlock();
    return mask == null ? repeated : mask.filter(Term.of(repeated, labels));
  }

  private static SparseBlock sampled(Term product, Term.Sparse wanted) {
    SparseBlock places = wanted.block();
    Tuples sources = places.tuples().select(wanted.axesOf(product.labels()));
    return switch (product) {
      case Term.Dense dense -> places.withValues(Values.at(dense.array(), sources));
      case Term.Sparse(SparseBlock block, int[] _) -> {
        Indices found = block.pattern().find(sources);
        Indices present = Indices.where(found.size(), entry -> found.get(entry) >= 0);
        yield new SparseBlock(
            places.pattern().take(present), Values.take(block.values(), found.take(present)));
      }
    };
  }
}
