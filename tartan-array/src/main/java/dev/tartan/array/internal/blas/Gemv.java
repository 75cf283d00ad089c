package dev.tartan.array.internal.blas;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Interruption;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** A real matrix times a vector, with shapes and strides that CBLAS accepts. */
public final class Gemv implements Product {
  /** An interrupt waits for at most this many elements. */
  private static final int LONGEST_CALL = 1 << 26;

  private static final class Doubles {
    static final MethodHandle GEMV = link("cblas_dgemv", JAVA_DOUBLE);
  }

  private static final class Floats {
    static final MethodHandle GEMV = link("cblas_sgemv", JAVA_FLOAT);
  }

  private final DType dtype;
  private final int order;
  private final int m;
  private final int n;
  private final int lda;
  private final int xStep;
  private final int yStep;

  private Gemv(DType dtype, Gemm.Matrix a, int xStep, int yStep) {
    this.dtype = dtype;
    this.xStep = xStep;
    this.yStep = yStep;
    order = a.order();
    lda = a.leading();
    // Unlike gemm, gemv takes the extents of the matrix as it is stored.
    m = (int) (a.isPlain() ? a.rows() : a.columns());
    n = (int) (a.isPlain() ? a.columns() : a.rows());
  }

  /** Returns y = a x for vectors with these strides, or null if CBLAS would refuse it. */
  public static @Nullable Gemv of(DType dtype, Gemm.Matrix a, long xStride, long yStride) {
    boolean valid =
        a.fits()
            && Math.min(xStride, yStride) > 0
            && Math.max(xStride, yStride) <= Integer.MAX_VALUE;
    return valid && dtype.isFloating() ? new Gemv(dtype, a, (int) xStride, (int) yStride) : null;
  }

  @Override
  public void run(long a, long x, long y, boolean add) {
    long unit = dtype.byteSize();
    int height = Math.max(1, LONGEST_CALL / n);
    for (long row = 0; row < m; row += height) {
      if (row > 0) {
        Interruption.check();
      }
      int rows = (int) Math.min(height, m - row);
      if (order == Gemm.PLAIN) {
        call(rows, a + row * lda * unit, x, y + row * yStep * unit, add);
      } else {
        call(rows, a + row * lda * unit, x + row * xStep * unit, y, add || row > 0);
      }
    }
  }

  private void call(int rows, long a, long x, long y, boolean add) {
    try {
      if (dtype == DType.FLOAT64) {
        double beta = add ? 1 : 0;
        Doubles.GEMV.invokeExact(
            Gemm.ROW_MAJOR, order, rows, n, 1.0, a, lda, x, xStep, beta, y, yStep);
      } else {
        float beta = add ? 1 : 0;
        Floats.GEMV.invokeExact(
            Gemm.ROW_MAJOR, order, rows, n, 1f, a, lda, x, xStep, beta, y, yStep);
      }
    } catch (Throwable e) {
      throw OpenBlas.failure(e);
    }
  }

  private static MethodHandle link(String name, ValueLayout factor) {
    return OpenBlas.function(
        name,
        FunctionDescriptor.ofVoid(
            JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, factor, JAVA_LONG, JAVA_INT, JAVA_LONG,
            JAVA_INT, factor, JAVA_LONG, JAVA_INT));
  }
}
