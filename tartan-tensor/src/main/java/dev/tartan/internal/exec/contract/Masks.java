package dev.tartan.internal.exec.contract;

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

  /** The sparse mask that is true where this one stores a zero. */
  static Term negate(Term sparse) {
    SparseBlock block = Shards.block(sparse);
    return Term.of(block.withValues(Ufunc.apply(Op.LOGICAL_NOT, block.values())), sparse.labels());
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
