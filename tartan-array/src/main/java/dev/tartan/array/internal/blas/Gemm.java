package dev.tartan.array.internal.blas;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tartan.array.DType;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** A matrix product whose shapes and strides CBLAS accepts. Only such a one can be made. */
public final class Gemm implements Product {
  static final int ROW_MAJOR = 101;
  static final int PLAIN = 111;
  private static final int TRANSPOSED = 112;
  private static final int UPPER = 121;

  /** A matrix's extents, and its strides in elements. */
  public record Matrix(long rows, long columns, long rowStride, long columnStride) {
    boolean isPlain() {
      return columnStride == 1 && rowStride >= columns;
    }

    /** The block from an element on, as far as the matrix has it. */
    public Matrix block(long row, long height, long column, long width) {
      return new Matrix(
          Math.min(height, rows - row), Math.min(width, columns - column), rowStride, columnStride);
    }

    /** How many elements after the first one lies. */
    public long position(long row, long column) {
      return row * rowStride + column * columnStride;
    }

    /** Whether CBLAS can write to it. */
    public boolean fitsAsOutput() {
      return fits() && isPlain();
    }

    /** Whether CBLAS can read it. */
    public boolean fits() {
      return (isPlain() || (rowStride == 1 && columnStride >= rows))
          && Math.min(rows, columns) > 0
          && Math.max(Math.max(rows, columns), Math.max(rowStride, columnStride))
              <= Integer.MAX_VALUE;
    }

    int order() {
      return isPlain() ? PLAIN : TRANSPOSED;
    }

    int leading() {
      return (int) (isPlain() ? rowStride : columnStride);
    }
  }

  // One holder for each function, since linking one takes milliseconds.
  private static final class Doubles {
    static final MethodHandle GEMM = link("cblas_dgemm", JAVA_DOUBLE);
  }

  private static final class Floats {
    static final MethodHandle GEMM = link("cblas_sgemm", JAVA_FLOAT);
  }

  private static final class Grams {
    static final MethodHandle DOUBLE_SYRK = linkSyrk("cblas_dsyrk", JAVA_DOUBLE);
    static final MethodHandle FLOAT_SYRK = linkSyrk("cblas_ssyrk", JAVA_FLOAT);
  }

  /** Complex factors are passed by address: a one, followed by a zero. */
  private static final class Complexes {
    static final MethodHandle DOUBLE_GEMM = link("cblas_zgemm", JAVA_LONG);
    static final MethodHandle FLOAT_GEMM = link("cblas_cgemm", JAVA_LONG);
    static final long DOUBLE_ONE = Arena.global().allocateFrom(JAVA_DOUBLE, 1, 0, 0, 0).address();
    static final long FLOAT_ONE = Arena.global().allocateFrom(JAVA_FLOAT, 1, 0, 0, 0).address();
  }

  private final DType dtype;
  private final int m;
  private final int n;
  private final int k;
  private final int orderA;
  private final int orderB;
  private final int lda;
  private final int ldb;
  private final int ldc;

  private Gemm(DType dtype, Matrix a, Matrix b, Matrix c) {
    this.dtype = dtype;
    m = (int) a.rows;
    n = (int) b.columns;
    k = (int) a.columns;
    orderA = a.order();
    orderB = b.order();
    lda = a.leading();
    ldb = b.leading();
    ldc = c.leading();
  }

  /** Returns the product into a matrix of contiguous rows, or null if CBLAS would refuse it. */
  public static @Nullable Gemm of(DType dtype, Matrix a, Matrix b, long outputRowStride) {
    Matrix c = new Matrix(a.rows, b.columns, outputRowStride, 1);
    boolean valid = a.columns == b.rows && a.fits() && b.fits() && c.fitsAsOutput();
    return valid && dtype.realType().isFloating() ? new Gemm(dtype, a, b, c) : null;
  }

  @Override
  public void run(long a, long b, long c, boolean add) {
    try {
      if (dtype == DType.FLOAT64) {
        double beta = add ? 1 : 0;
        Doubles.GEMM.invokeExact(
            ROW_MAJOR, orderA, orderB, m, n, k, 1.0, a, lda, b, ldb, beta, c, ldc);
      } else if (dtype == DType.FLOAT32) {
        float beta = add ? 1 : 0;
        Floats.GEMM.invokeExact(
            ROW_MAJOR, orderA, orderB, m, n, k, 1f, a, lda, b, ldb, beta, c, ldc);
      } else {
        boolean wide = dtype == DType.COMPLEX128;
        MethodHandle gemm = wide ? Complexes.DOUBLE_GEMM : Complexes.FLOAT_GEMM;
        long one = wide ? Complexes.DOUBLE_ONE : Complexes.FLOAT_ONE;
        long beta = add ? one : one + dtype.byteSize();
        gemm.invokeExact(ROW_MAJOR, orderA, orderB, m, n, k, one, a, lda, b, ldb, beta, c, ldc);
      }
    } catch (Throwable e) {
      throw OpenBlas.failure(e);
    }
  }

  /** As {@link #run}, for a real {@code a} times its transpose; writes the upper triangle alone. */
  public void runUpperGram(long a, long c, boolean add) {
    if (m != n || !dtype.isFloating()) {
      throw new IllegalStateException("not a real matrix times its transpose");
    }
    try {
      if (dtype == DType.FLOAT64) {
        double beta = add ? 1 : 0;
        Grams.DOUBLE_SYRK.invokeExact(ROW_MAJOR, UPPER, orderA, n, k, 1.0, a, lda, beta, c, ldc);
      } else {
        float beta = add ? 1 : 0;
        Grams.FLOAT_SYRK.invokeExact(ROW_MAJOR, UPPER, orderA, n, k, 1f, a, lda, beta, c, ldc);
      }
    } catch (Throwable e) {
      throw OpenBlas.failure(e);
    }
  }

  private static MethodHandle linkSyrk(String name, ValueLayout factor) {
    return OpenBlas.function(
        name,
        FunctionDescriptor.ofVoid(
            JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, factor, JAVA_LONG, JAVA_INT, factor,
            JAVA_LONG, JAVA_INT));
  }

  /** Pointers travel as longs, which every supported platform passes alike. */
  private static MethodHandle link(String name, ValueLayout factor) {
    return OpenBlas.function(
        name,
        FunctionDescriptor.ofVoid(
            JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, factor, JAVA_LONG, JAVA_INT,
            JAVA_LONG, JAVA_INT, factor, JAVA_LONG, JAVA_INT));
  }
}
