package dev.tartan.array.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;

/**
 * An off-heap list of coordinates or positions, four bytes each where their range allows and eight
 * otherwise. Access is unchecked. A list is written only while it is being built.
 */
public final class Indices {
  private final Strided array;
  private final long address;
  private final long size;
  private final boolean wide;

  private Indices(Strided array) {
    this.array = array;
    this.address = array.address();
    this.size = array.size();
    this.wide = array.dtype() == DType.INT64;
  }

  /** The type that holds every number from {@code -bound - 1} to {@code bound}. */
  public static DType typeFor(long bound) {
    return bound > Integer.MAX_VALUE ? DType.INT64 : DType.INT32;
  }

  /** An unwritten list for numbers of at most {@code bound}. */
  public static Indices empty(long size, long bound) {
    return new Indices(Strided.empty(typeFor(bound), size));
  }

  /** The elements of a 1-d integer array, shared with it where its layout allows. */
  public static Indices of(Strided array) {
    boolean usable = array.dtype() == DType.INT32 || array.dtype() == DType.INT64;
    return new Indices(Values.contiguous(array, usable ? array.dtype() : DType.INT64));
  }

  /** A list of zeros, for numbers of at most {@code bound}. */
  public static Indices zeros(long size, long bound) {
    return new Indices(Strided.zeros(typeFor(bound), size));
  }

  /** The list whose element {@code i} is {@code element(i)}, computed on several threads. */
  public static Indices compute(long size, long bound, LongUnaryOperator element) {
    Indices result = empty(size, bound);
    Chunks.each(
        size,
        (from, to) -> {
          for (long i = from; i < to; i++) {
            result.set(i, element.applyAsLong(i));
          }
        });
    return result;
  }

  /** The numbers below {@code count} that pass a test, ascending. The test runs twice for each. */
  public static Indices where(long count, LongPredicate test) {
    Chunks chunks = Chunks.even(count);
    long[] offsets =
        chunks.offsets(
            (from, to) -> {
              long passed = 0;
              for (long i = from; i < to; i++) {
                passed += test.test(i) ? 1 : 0;
              }
              return passed;
            });
    Indices result = empty(offsets[chunks.count()], count);
    chunks.run(
        chunk -> {
          long next = offsets[chunk];
          for (long i = chunks.from(chunk); next < offsets[chunk + 1]; i++) {
            if (test.test(i)) {
              result.set(next++, i);
            }
          }
        });
    return result;
  }

  /** The number of elements. */
  public long size() {
    return size;
  }

  /** The element at a position. */
  public long get(long position) {
    try {
      return wide
          ? Raw.getLong(Raw.element(address, position, 3))
          : Raw.getInt(Raw.element(address, position, 2));
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Whether the elements have four bytes. */
  boolean isNarrow() {
    return !wide;
  }

  /** As {@link #get}, for a kernel that knows the list to be narrow and keeps it alive. */
  long getNarrow(long position) {
    return Raw.getInt(Raw.element(address, position, 2));
  }

  /** As {@link #set}, on the terms of {@link #getNarrow}. */
  void setNarrow(long position, long element) {
    Raw.setInt(Raw.element(address, position, 2), (int) element);
  }

  /** Writes an element of a list under construction. */
  public void set(long position, long element) {
    try {
      if (wide) {
        Raw.setLong(Raw.element(address, position, 3), element);
      } else {
        Raw.setInt(Raw.element(address, position, 2), (int) element);
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** The elements as a contiguous INT32 or INT64 array that shares their memory. */
  public Strided array() {
    return array;
  }

  /** The elements at the given positions. */
  public Indices take(Indices positions) {
    return new Indices(Values.take(array, positions));
  }

  /** Element i repeated from position {@code starts[i]} up to {@code starts[i + 1]}. */
  public Indices repeat(Indices starts) {
    Indices result = new Indices(Strided.empty(array.dtype(), starts.get(size)));
    Chunks.ofRows(starts, 1)
        .each(
            (from, to) -> {
              for (long i = from; i < to; i++) {
                result.fill(starts.get(i), starts.get(i + 1), get(i));
              }
            });
    return result;
  }

  /** Writes eight bytes at a time, of which the last may overlap those before. */
  private void fill(long from, long to, long element) {
    if (wide || to - from < 2) {
      for (long at = from; at < to; at += Step.one) {
        set(at, element);
      }
      return;
    }
    long pair = element << 32 | (element & 0xFFFFFFFFL);
    for (long at = from, step = 2 * Step.one; at < to - 2; at += step) {
      Raw.setLong(Raw.element(address, at, 2), pair);
    }
    Raw.setLong(Raw.element(address, to - 2, 2), pair);
  }

  /** A view of the elements from {@code from} up to {@code to}. */
  public Indices range(long from, long to) {
    return new Indices(array.slice(0, from, to));
  }

  /** The first position whose element is at least {@code element}, in an ascending list. */
  public long lowerBound(long element) {
    return lowerBound(element, 0, size);
  }

  /** The same within a range, where alone the list need ascend. */
  long lowerBound(long element, long from, long to) {
    long low = from;
    long high = to;
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (get(middle) < element) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  List<Strided> buffers() {
    return List.of(array);
  }
}
