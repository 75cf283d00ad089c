package dev.tartan.array.internal.contract;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.blas.Gemm;
import dev.tartan.array.internal.blas.Gemm.Matrix;
import dev.tartan.array.internal.blas.Product;
import dev.tartan.array.internal.copy.Prefetch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How a matrix product is cut into calls of OpenBLAS, by the largest call's extents. A thin product
 * becomes calls so small that OpenBLAS's AVX-512 kernels neither pack the factors nor clear the
 * output. A huge one becomes calls short enough for an interrupt to wait for.
 */
record Calls(long height, long width, long depth, boolean thin) {
  /** The depth of OpenBLAS's own panels. Cuts at its multiples add no packing. */
  static final long PANEL_DEPTH = 384;

  /** A larger output is gone from the cache by the time that OpenBLAS has cleared it. */
  static final double CACHE_BYTES = 4 << 20;

  /** The most multiplications that OpenBLAS does in place. */
  private static final long SMALL_CALL = 1_000_000;

  private static final long CONFLICTING_BYTES = 1 << 14;
  static final long THIN_SIDE = 96;
  private static final long SHALLOW_DEPTH = 32;

  /** A shallow product is bound by its stores, which stream best in a few long rows. */
  private static final long SHALLOW_HEIGHT = 12;

  /** A call goes down all its rows of the right factor at once; the hardware follows this many. */
  private static final long STREAMED_DEPTH = 48;

  private static final long STREAMED_HEIGHT = 32;
  private static final long STREAMED_SIDE = 1024;

  private static final long PREFETCHED_BYTES = 128 << 10;
  static final long LONGEST_SIDE = 4096;

  /** About a third of a second, in real double precision. */
  private static final long LONGEST_CALL = LONGEST_SIDE * LONGEST_SIDE * PANEL_DEPTH;

  /**
   * Cuts m by k times k by n.
   *
   * @param rightSuits whether the right factor is as {@link #suitsThinCalls} asks
   */
  static Calls of(DType dtype, long m, long n, long k, boolean rightSuits) {
    double work = (double) m * (double) n * (double) k;
    boolean unpacked = rightSuits && dtype.isFloating() && Simd.VECTOR_BYTES >= 64;
    if (unpacked && streamsRight(m, n, k)) {
      return new Calls(m, n, STREAMED_DEPTH, true);
    }
    if (work > SMALL_CALL && unpacked) {
      if (n <= THIN_SIDE && n <= m && n * k * THIN_SIDE <= SMALL_CALL) {
        long rows = Math.min(SMALL_CALL / (n * k), PREFETCHED_BYTES / (k * dtype.byteSize()));
        return new Calls(Math.max(1, rows / 24) * 24, n, k, true);
      }
      long rows = m <= THIN_SIDE ? m : SHALLOW_HEIGHT;
      if (m <= THIN_SIDE ? m * k * 64 <= SMALL_CALL : k <= SHALLOW_DEPTH) {
        return new Calls(rows, Math.min(n, SMALL_CALL / (rows * k) / 64 * 64), k, true);
      }
    }
    long longest = LONGEST_CALL / (dtype.isComplex() ? 4 : 1);
    if (work <= (double) longest) {
      return new Calls(m, n, k, false);
    }
    long side = LONGEST_SIDE / (dtype.isComplex() ? 2 : 1);
    long height = Math.ceilDiv(m, Math.ceilDiv(m, side));
    long width = Math.ceilDiv(n, Math.ceilDiv(n, side));
    return new Calls(
        height, width, Math.min(k, longest / (height * width) / PANEL_DEPTH * PANEL_DEPTH), false);
  }

  /** Whether a few rows meet a middling matrix, so that reading that matrix is most of the time. */
  private static boolean streamsRight(long m, long n, long k) {
    return m <= STREAMED_HEIGHT
        && Math.min(n, k) >= 2 * STREAMED_DEPTH
        && k <= STREAMED_SIDE
        && m * n * STREAMED_DEPTH <= SMALL_CALL
        && n <= STREAMED_SIDE;
  }

  /** Unpacked, the right factor needs contiguous rows that do not compete for a few cache sets. */
  static boolean suitsThinCalls(long rowStrideBytes, long columnStride) {
    return columnStride == 1 && rowStrideBytes % CONFLICTING_BYTES != 0;
  }

  /** The estimate for a whole product. */
  static double cycles(DType dtype, long rows, long columns, long depth, boolean rightSuits) {
    double m = (double) rows;
    double n = (double) columns;
    double k = (double) depth;
    double vectorsPerElement = dtype.byteSize() / (double) Math.max(32, Simd.VECTOR_BYTES);
    double multiplications = (m + 1) * (n + 1) * k * (dtype.isComplex() ? 2 : 1);
    double outputBytes = m * n * dtype.byteSize();
    // Other calls pack both factors and pass over the output twice.
    boolean small =
        m * n * k <= (rightSuits ? SMALL_CALL : SMALL_CALL / 16)
            || of(dtype, rows, columns, depth, rightSuits).thin;
    double moves =
        (m + n) * k * (0.5 + dtype.byteSize() / 16.0) * (small ? 1 : 1.5)
            + outputBytes / (small ? 8 : outputBytes > CACHE_BYTES && k < 256 ? 2 : 4);
    return 400 + 0.55 * vectorsPerElement * multiplications + moves;
  }

  /** Returns the product into a matrix of contiguous rows, or null if CBLAS would refuse it. */
  static @Nullable Product product(DType dtype, Matrix a, Matrix b, long outputRowStride) {
    Gemm whole = Gemm.of(dtype, a, b, outputRowStride);
    if (whole == null) {
      return null;
    }
    Calls calls =
        of(
            dtype,
            a.rows(),
            b.columns(),
            a.columns(),
            suitsThinCalls(b.rowStride() * dtype.byteSize(), b.columnStride()));
    boolean single =
        calls.height >= a.rows() && calls.width >= b.columns() && calls.depth >= a.columns();
    return single ? whole : calls.over(dtype, a, b, outputRowStride);
  }

  /** Returns these calls over matrices that CBLAS accepts. */
  Product over(DType dtype, Matrix a, Matrix b, long outputRowStride) {
    return (x, y, c, add) -> run(dtype, a, b, outputRowStride, x, y, c, add);
  }

  private void run(
      DType dtype, Matrix a, Matrix b, long outputRowStride, long x, long y, long c, boolean add) {
    long unit = dtype.byteSize();
    // Those kernels go down a few rows of the left factor at once, which the hardware does not
    // foresee.
    boolean prefetches = thin && width <= THIN_SIDE && height < a.rows() && a.columnStride() == 1;
    long[] rows = new long[prefetches ? (int) height : 0];
    Arrays.setAll(rows, row -> row * a.rowStride() * unit);
    for (long j = 0; j < b.columns(); j += width) {
      for (long i = 0; i < a.rows(); i += height) {
        for (long p = 0; p < a.columns(); p += depth) {
          Matrix left = a.block(i, height, p, depth);
          long first = x + a.position(i, p) * unit;
          if (left.rows() == rows.length) {
            Prefetch.rows(first, rows, depth * unit);
          }
          Interruption.check();
          requireNonNull(Gemm.of(dtype, left, b.block(p, depth, j, width), outputRowStride))
              .run(
                  first,
                  y + b.position(p, j) * unit,
                  c + (i * outputRowStride + j) * unit,
                  add || p > 0);
        }
      }
    }
  }
}
