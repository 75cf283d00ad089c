package dev.tartan.comm.internal;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** How the rows of an array are divided among the ends of some edges. */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record Parts(long[] counts, long[] starts) {
  /** Parts that follow each other. */
  static Parts packed(long[] counts) {
    long[] starts = new long[counts.length];
    for (int i = 1; i < counts.length; i++) {
      starts[i] = Math.addExact(starts[i - 1], counts[i - 1]);
    }
    return new Parts(counts, starts);
  }

  /** Parts as equal as they can be, the longer ones first. */
  static Parts balanced(long rows, int parts) {
    long[] counts = new long[parts];
    Arrays.setAll(counts, part -> rows / parts + (part < rows % parts ? 1 : 0));
    return packed(counts);
  }

  static long[] repeat(long count, int parts) {
    long[] counts = new long[parts];
    Arrays.fill(counts, count);
    return counts;
  }

  /** Checks and copies the caller's numbers, of which there must be one for each of some ends. */
  static long[] checked(String name, long[] numbers, int ends, String role) {
    if (numbers.length != ends) {
      throw new IllegalArgumentException(
          "%d %s were given for %d %s".formatted(numbers.length, name, ends, role));
    }
    for (long number : numbers) {
      if (number < 0) {
        throw new IllegalArgumentException(name + " cannot be negative, as " + number + " is");
      }
    }
    return numbers.clone();
  }

  long total() {
    long total = 0;
    for (long count : counts) {
      total = Math.addExact(total, count);
    }
    return total;
  }

  /** The rows that an array needs to hold all parts. */
  long end() {
    long end = 0;
    for (int i = 0; i < counts.length; i++) {
      end = Math.max(end, Math.addExact(starts[i], counts[i]));
    }
    return end;
  }

  void requireDisjoint() {
    List<Integer> byStart =
        IntStream.range(0, counts.length)
            .filter(part -> counts[part] > 0)
            .boxed()
            .sorted(Comparator.comparingLong(part -> starts[part]))
            .toList();
    for (int i = 1; i < byStart.size(); i++) {
      int before = byStart.get(i - 1);
      if (starts[byStart.get(i)] - starts[before] < counts[before]) {
        throw new IllegalArgumentException(
            "the received parts %d and %d would overlap".formatted(before, byStart.get(i)));
      }
    }
  }

  MemorySegment[] cut(MemorySegment whole, long rowBytes) {
    MemorySegment[] slices = new MemorySegment[counts.length];
    for (int i = 0; i < slices.length; i++) {
      slices[i] = whole.asSlice(starts[i] * rowBytes, counts[i] * rowBytes);
    }
    return slices;
  }
}
