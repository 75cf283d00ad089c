package dev.tartan.internal.reduce;

import dev.tartan.Tensor;

@SuppressWarnings("DoNotCallSuggester")
public final class EverydayReductions {
  private EverydayReductions() {}

  public static Tensor sum(Tensor tensor, int[] axes) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  public static Tensor mean(Tensor tensor, int[] axes) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  public static Tensor max(Tensor tensor, int[] axes) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  public static Tensor min(Tensor tensor, int[] axes) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }
}
