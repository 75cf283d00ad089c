package dev.tartan.internal.shape;

import dev.tartan.Tensor;

@SuppressWarnings("DoNotCallSuggester")
public final class Reshape {
  private Reshape() {}

  public static Tensor of(Tensor tensor, long[] shape) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }
}
