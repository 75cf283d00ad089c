package dev.tartan.internal.elementwise;

import dev.tartan.Tensor;
import dev.tartan.array.DType;

@SuppressWarnings("DoNotCallSuggester")
public enum Arithmetic {
  ADD,
  SUB,
  MUL,
  DIV;

  public Tensor apply(Tensor a, Tensor b) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  public Tensor apply(Tensor a, double b) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  public Tensor apply(Tensor a, long b) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  public static Tensor cast(Tensor tensor, DType dtype) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }
}
