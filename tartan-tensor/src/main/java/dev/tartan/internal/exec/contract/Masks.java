package dev.tartan.internal.exec.contract;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.Term;

/** The part of masking that the sparse kernels leave. */
final class Masks {
  private Masks() {}

  /** This rank's shard of the mask as kernels take it, with false where it stores nothing. */
  static Term of(Arguments arguments, int[] labels) {
    Term mask = Shards.of(requireNonNull(arguments.mask), labels);
    if (!arguments.negatesMask()) {
      return mask;
    }
    SparseBlock block = Shards.block(mask);
    return Term.of(block.withValues(Ufunc.apply(Op.LOGICAL_NOT, block.values())), labels);
  }

  /** Sets the elements of a dense product that the mask does not select to {@code zero}. */
  static void apply(Term mask, boolean complemented, Strided product, Scalar zero) {
    try (MemoryScope _ = MemoryScope.open()) {
      Strided selected =
          switch (mask) {
            case Term.Dense dense -> dense.array().as(DType.BOOL);
            case Term.Sparse(SparseBlock block, int[] _) ->
                block.withValues(block.values().as(DType.BOOL)).toDense(Scalar.zero(DType.BOOL));
          };
      Strided absent = zero.toArray();
      Ufunc.applyInto(
          product,
          Op.WHERE,
          selected,
          complemented ? absent : product,
          complemented ? product : absent);
    }
  }
}
