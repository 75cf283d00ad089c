package dev.tartan.internal.print;

import dev.tartan.Tensor;

@SuppressWarnings("DoNotCallSuggester")
public final class Printer {
  private Printer() {}

  public static String format(Tensor tensor) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }
}
