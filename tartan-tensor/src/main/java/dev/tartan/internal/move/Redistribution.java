package dev.tartan.internal.move;

import dev.tartan.internal.DenseTensor;
import dev.tartan.layout.Distribution;

@SuppressWarnings("DoNotCallSuggester")
public final class Redistribution {
  private Redistribution() {}

  public static DenseTensor to(DenseTensor tensor, Distribution target) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }
}
