package dev.tartan.array.internal.blas;

/** A call to CBLAS whose shapes and strides are settled, so that it can run at many addresses. */
public interface Product {
  /** Writes or adds the product, on this thread, which holds an {@link OpenBlas.Turn}. */
  void run(long a, long b, long c, boolean add);
}
