package dev.tartan.internal.sparse;

import dev.tartan.Tensor;
import dev.tartan.array.internal.reduce.Reduction;
import dev.tartan.internal.SparseTensor;

@SuppressWarnings("DoNotCallSuggester")
public final class SparseReductions {
  private SparseReductions() {}

  public static Tensor reduce(
      Reduction reduction, SparseTensor x, int[] axes, boolean keepDims, double ddof) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }
}
