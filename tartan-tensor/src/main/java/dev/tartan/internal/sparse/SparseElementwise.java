package dev.tartan.internal.sparse;

import dev.tartan.Tensor;
import dev.tartan.internal.elementwise.Formula;

@SuppressWarnings("DoNotCallSuggester")
public final class SparseElementwise {
  private SparseElementwise() {}

  public static Tensor apply(Formula formula, Tensor... operands) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }
}
