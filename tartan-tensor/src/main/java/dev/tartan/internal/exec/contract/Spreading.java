package dev.tartan.internal.exec.contract;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Mask;
import dev.tartan.array.internal.sparse.Pattern;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBroadcast;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.spec.Labels;
import org.jspecify.annotations.Nullable;

/** Writes a product to a diagonal, or along new axes, of this rank's shard of the result. */
final class Spreading {
  private final int[] written;
  private final int[] distinct;
  private final long[] shape;

  /** For each axis, where in the shard this rank's piece of the diagonal starts, and its length. */
  private final long[] starts;

  private final long[] lengths;

  Spreading(Labels written, Distribution result, int rank) {
    this.written = written.toArray();
    this.distinct = AxisLists.union(this.written);
    this.shape = result.localShape(rank);
    this.starts = new long[shape.length];
    this.lengths = shape.clone();
    for (int cut = 0; cut < shape.length; cut++) {
      for (int axis = 0; axis < shape.length; axis++) {
        if (axis != cut
            && written.get(axis) == written.get(cut)
            && shape[cut] < result.extent(cut)) {
          starts[axis] = shape[cut] == 0 ? 0 : result.indices(rank, cut).first();
          lengths[axis] = shape[cut];
        }
      }
    }
  }

  /** The dense shard, which is {@code zero} off the diagonal and where the mask says so. */
  Term dense(Term product, @Nullable Mask mask, Scalar zero) {
    Strided shard = Strided.empty(zero.dtype(), shape);
    if (distinct.length < written.length) {
      shard.copyFrom(zero.toArray());
    }
    Strided diagonal = Shards.array(diagonalOf(Term.of(shard, written)));
    Strided source = Shards.array(product);
    for (int axis : AxisLists.positions(distinct, AxisLists.without(distinct, product.labels()))) {
      source = source.insertAxis(axis);
    }
    diagonal.copyFrom(source);
    if (mask != null) {
      Masks.apply(diagonalOf(mask.term()), mask.complemented(), diagonal, zero);
    }
    return Term.of(shard, written);
  }

  /** The same as a sparse shard. */
  Term sparse(Term product, @Nullable Mask mask, Scalar zero) {
    SparseBlock diagonal =
        SparseBroadcast.of(
            product,
            distinct,
            AxisLists.extents(lengths, AxisLists.positions(written, distinct)),
            mask == null ? null : new Mask(diagonalOf(mask.term()), mask.complemented()),
            zero);
    // Repeating a coordinate after its first place keeps the entries in order.
    Tuples tuples = diagonal.tuples().select(AxisLists.positions(distinct, written));
    for (int axis = 0; axis < shape.length; axis++) {
      long start = starts[axis];
      if (lengths[axis] < shape[axis]) {
        tuples = tuples.mapAxis(axis, shape[axis], index -> start + index);
      }
    }
    return Term.of(new SparseBlock(new Pattern(tuples), diagonal.values()), written);
  }

  private Term diagonalOf(Term shard) {
    Term square = shard;
    for (int axis = 0; axis < shape.length; axis++) {
      square = Shards.slice(square, axis, starts[axis], starts[axis] + lengths[axis]);
    }
    return square.diagonal();
  }
}
