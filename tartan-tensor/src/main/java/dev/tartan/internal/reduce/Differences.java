package dev.tartan.internal.reduce;

import dev.tartan.Tensor;

@SuppressWarnings("DoNotCallSuggester")
public final class Differences {
  private Differences() {}

  public static Tensor of(Tensor x, int n, int axis) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }
}
