package dev.tartan.internal.create;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;

@SuppressWarnings("DoNotCallSuggester")
public final class Export {
  private Export() {}

  public static Strided scalar(Tensor tensor) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  public static Object toArray(Tensor tensor, DType dtype) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }
}
