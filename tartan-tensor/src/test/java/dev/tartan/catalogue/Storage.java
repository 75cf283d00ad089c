package dev.tartan.catalogue;

import dev.tartan.Sparse;
import dev.tartan.Tensor;

/** How an operation's operands are stored. Their values are the same in each. */
public enum Storage {
  DENSE,
  SPARSE,
  /** Sparse with a fill of 1. */
  FILLED,
  /** The first operand is sparse, and the others are dense. */
  MIXED;

  Tensor of(Tensor dense, int position) {
    return switch (this) {
      case DENSE -> dense;
      case SPARSE -> dense.toSparse();
      case FILLED -> Sparse.fromDense(dense, 1);
      case MIXED -> position == 0 ? dense.toSparse() : dense;
    };
  }
}
