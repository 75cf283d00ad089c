package dev.tartan.array.internal.index;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;

/** Finds places among contiguous INT64 {@link SortKeys}. */
public final class KeySearch {
  private static final long GRAIN = 1 << 12;
  private static final long MIN_BATCH = 256;

  private KeySearch() {}

  /** Returns, for each query, how many sorted keys are less, or with {@code orEqual} not more. */
  public static Strided countBelow(Strided sorted, Strided queries, boolean orEqual) {
    Strided counts = Strided.emptyLike(queries, DType.INT64);
    long keys = sorted.address();
    long size = sorted.size();
    long in = queries.address();
    long out = counts.address();
    try {
      Parallel.ranges(
          queries.size(),
          GRAIN,
          (from, to) -> {
            for (long at = from * Long.BYTES; at < to * Long.BYTES; at += Long.BYTES) {
              Raw.setLong(out + at, countBelow(keys, size, Raw.getLong(in + at), orEqual));
            }
          });
    } finally {
      Reference.reachabilityFence(sorted);
      Reference.reachabilityFence(queries);
    }
    return counts;
  }

  private static long countBelow(long keys, long size, long query, boolean orEqual) {
    if (size == 0 || (orEqual && query == Long.MAX_VALUE)) {
      return size;
    }
    long bound = orEqual ? query + 1 : query;
    long low = 0;
    for (long rest = size; rest > 1; rest -= rest / 2) {
      long middle = low + rest / 2;
      low += rest / 2 & -RunMerge.isLess(Raw.getLong(keys + middle * Long.BYTES), bound);
    }
    return low + RunMerge.isLess(Raw.getLong(keys + low * Long.BYTES), bound);
  }

  /** Returns the positions of each lane's {@code k} least keys, least first, earliest on ties. */
  public static Strided least(Strided keys, long k) {
    long length = keys.extent(-1);
    long[] shape = keys.shape();
    shape[shape.length - 1] = k;
    Strided positions = Strided.empty(DType.INT64, shape);
    long lanes = k == 0 ? 0 : positions.size() / k;
    long in = keys.address();
    long out = positions.address();
    try {
      Parallel.ranges(
          lanes,
          Math.ceilDiv(GRAIN, Math.max(1, length)),
          (from, to) ->
              leastOfLanes(
                  in + from * length * Long.BYTES,
                  to - from,
                  length,
                  k,
                  out + from * k * Long.BYTES));
    } finally {
      Reference.reachabilityFence(keys);
    }
    return positions;
  }

  private static void leastOfLanes(long in, long lanes, long length, long k, long out) {
    long capacity = Math.min(length, 2 * k + MIN_BATCH);
    Strided memory = Strided.empty(DType.INT64, 2, 2, capacity);
    try {
      Entries best = new Entries(memory.address(), memory.select(0, 1).address());
      RadixSort sorter = new RadixSort(best, best.from(capacity));
      for (long lane = 0; lane < lanes; lane++) {
        long count = collect(in + lane * length * Long.BYTES, length, k, best, capacity, sorter);
        sorter.sort(best, count);
        Raw.copy(best.tags(), out + lane * k * Long.BYTES, k * Long.BYTES);
      }
    } finally {
      memory.release();
    }
  }

  /** Keeps the keys that beat the k-th best so far, cutting back to k whenever room runs out. */
  private static long collect(
      long in, long length, long k, Entries best, long capacity, RadixSort sorter) {
    long count = 0;
    long limit = Long.MAX_VALUE;
    for (long i = 0; i < length; i++) {
      long key = Raw.getLong(in + i * Long.BYTES);
      if (key < limit || i < capacity) {
        if (count == capacity) {
          sorter.sort(best, count);
          count = k;
          limit = best.key(k - 1);
        }
        Raw.setLong(best.keys() + count * Long.BYTES, key);
        Raw.setLong(best.tags() + count++ * Long.BYTES, i);
      }
    }
    return count;
  }
}
