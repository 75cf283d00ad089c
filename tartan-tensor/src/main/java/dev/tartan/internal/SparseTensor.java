package dev.tartan.internal;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.layout.Distribution;

@SuppressWarnings("DoNotCallSuggester")
public final class SparseTensor implements Tensor {
  public static SparseTensor fromDense(DenseTensor dense) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  public void keepIn(MemoryScope scope) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  @Override
  public RankWorld world() {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  @Override
  public DType dtype() {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  @Override
  public Distribution distribution() {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  @Override
  public NdArray local() {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  @Override
  public SparseTensor redistribute(Distribution target) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  @Override
  public boolean isSparse() {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  @Override
  public SparseTensor toSparse() {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  @Override
  public DenseTensor toDense() {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  @Override
  public double fill() {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  @Override
  public SparseTensor withFill(double fill) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }

  @Override
  public SparseTensor withFill(long fill) {
    throw new UnsupportedOperationException("PLACEHOLDER");
  }
}
