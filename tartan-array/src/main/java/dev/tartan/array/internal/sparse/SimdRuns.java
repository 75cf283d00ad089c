package dev.tartan.array.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Warmup;
import dev.tartan.array.internal.reduce.ReproducibleSum;
import dev.tartan.array.internal.simd.SparseLanes;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Hands out the SIMD loops along dense runs: where the scalar ones match them, once compiled. */
final class SimdRuns {
  /** The scalar loops take about 30 ms for so many products. */
  private static final long WORTH_COMPILING = 1 << 25;

  private static final long WIDEST_VECTOR_BYTES = 64;
  private static final long EXERCISED_ROWS = 8;
  private static final long EXERCISED_ENTRIES = 4 * EXERCISED_ROWS;

  static final Map<List<Object>, Warmup> WARMUPS = new ConcurrentHashMap<>();

  private SimdRuns() {}

  /** Returns the loops for a job of so many rows, or null if the scalar ones must serve. */
  static @Nullable RunLoops find(
      SemiringOps.Kind kind, Scalar zero, RowJob job, long rows, boolean spreads) {
    int factors = job.factors().length;
    DType dtype = zero.dtype();
    // The scalar loops add a dot product in another order, and floats in double precision.
    if (spreads
        && dtype != DType.FLOAT32
        && kind != SemiringOps.Kind.USER_DOUBLE
        && kind != SemiringOps.Kind.USER_LONG) {
      long lanes =
          Math.min(Long.highestOneBit(job.length()), WIDEST_VECTOR_BYTES / dtype.byteSize());
      Warmup warmup =
          WARMUPS.computeIfAbsent(
              List.of(kind, dtype, factors, lanes),
              _ -> new Warmup(WORTH_COMPILING, () -> prepare(kind, zero, factors, lanes)));
      if (!warmup.ready(job.start(rows) * job.length())) {
        return null;
      }
    } else if (ReproducibleSum.isEnabled()) {
      return null;
    }
    return Simd.AVAILABLE ? SparseLanes.find(kind, zero, factors, job.length()) : null;
  }

  private static @Nullable Runnable prepare(
      SemiringOps.Kind kind, Scalar zero, int factors, long lanes) {
    RunLoops loops = Simd.AVAILABLE ? SparseLanes.find(kind, zero, factors, lanes) : null;
    if (loops == null) {
      return null;
    }
    long length = 5 * lanes + 1;
    Strided memory = Strided.zeros(zero.dtype(), EXERCISED_ROWS * length);
    long[] addresses = new long[factors];
    Arrays.fill(addresses, memory.address());
    Indices[] picks = new Indices[factors];
    Arrays.fill(picks, Indices.zeros(EXERCISED_ENTRIES, 0));
    Indices starts = Indices.compute(EXERCISED_ROWS + 1, EXERCISED_ENTRIES, row -> 4 * row);
    RowJob job =
        new RowJob(starts, memory.address(), addresses, picks, length, memory.address(), false);
    return () -> {
      try {
        loops.spread(job, 0, EXERCISED_ROWS);
      } finally {
        Reference.reachabilityFence(memory);
      }
    };
  }
}
