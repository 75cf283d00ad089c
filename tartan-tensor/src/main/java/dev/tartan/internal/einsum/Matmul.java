package dev.tartan.internal.einsum;

import dev.tartan.Tensor;

@SuppressWarnings("DoNotCallSuggester")
public final class Matmul {
  private Matmul() {}

  public static Tensor of(Tensor a, Tensor b) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }
}
