package dev.tartan.internal.shape;

import dev.tartan.Tensor;

@SuppressWarnings("DoNotCallSuggester")
public final class Transpose {
  private Transpose() {}

  public static Tensor of(Tensor tensor, int[] axes) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }
}
