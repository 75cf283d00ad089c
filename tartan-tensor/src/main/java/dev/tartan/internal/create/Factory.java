package dev.tartan.internal.create;

import dev.tartan.TensorFactory;
import dev.tartan.internal.RankWorld;
import dev.tartan.layout.Distribution;

/** Makes tensors in a chosen distribution. */
@SuppressWarnings("DoNotCallSuggester")
public final class Factory implements TensorFactory {
  private Factory() {}

  public static Factory split(RankWorld world, int axis) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  public static Factory replicated(RankWorld world) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  public static Factory distributed(RankWorld world, Distribution distribution) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }
}
