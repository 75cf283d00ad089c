package dev.tartan.comm.internal.format;

import dev.tartan.array.internal.JavaArrays;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import org.jspecify.annotations.Nullable;

/**
 * Where a result goes.
 *
 * @param memory the contiguous array that the transport fills
 * @param buffer the caller's array, if it is used
 * @param isStaged whether the memory is private and only on the way to the result
 */
public record Destination<A>(
    Format<A> format, Strided memory, @Nullable A buffer, boolean isStaged) {

  public static <A> Destination<A> fresh(Format<A> format, Descriptor wanted) {
    return of(format, wanted, null, Fit.EXACT);
  }

  /** Checks the caller's buffer, if there is one, and allocates what else is needed. */
  public static <A> Destination<A> of(
      Format<A> format, Descriptor data, @Nullable A given, Fit fit) {
    A buffer = given != null && isUsable(format, data, given, fit) ? given : null;
    Descriptor wanted = buffer != null && fit == Fit.RESHAPED ? format.describe(buffer) : data;
    if (buffer instanceof Strided array) {
      Strided rows = array.ndim() == 0 ? format.pack(buffer) : firstRows(format, buffer, wanted);
      if (rows.isContiguous()) {
        return new Destination<>(format, rows, buffer, false);
      }
    }
    boolean offHeap = format.equals(Formats.ofClass(Strided.class));
    if (!offHeap && wanted.rows() > JavaArrays.MAX_LENGTH) {
      throw new IllegalArgumentException(wanted + " does not fit a Java array; use an NdArray");
    }
    Strided memory = Strided.empty(wanted.dtype(), wanted.shape());
    boolean isStaged = buffer != null || !offHeap;
    // A request may complete after the scope in which it started.
    return new Destination<>(
        format, isStaged ? MemoryScope.detach(memory) : memory, buffer, isStaged);
  }

  private static <A> Strided firstRows(Format<A> format, A buffer, Descriptor wanted) {
    Strided all = format.pack(buffer);
    return all.extent(0) == wanted.rows() ? all : all.slice(0, 0, wanted.rows());
  }

  private static <A> boolean isUsable(Format<A> format, Descriptor wanted, A given, Fit fit) {
    format.requireArray();
    if (!Formats.of(given).equals(format)) {
      throw new IllegalArgumentException(
          "the buffer is a " + Formats.of(given) + ", but the data is a " + format);
    }
    if (given instanceof Strided array) {
      array.requireWritable();
    }
    Descriptor has = format.describe(given);
    if (!fit.allows(has, wanted)) {
      throw new IllegalArgumentException("the buffer is " + has + ", but the result is " + wanted);
    }
    return fit.keeps(has, wanted);
  }

  /** The same, for when only the first rows have been filled. */
  public Destination<A> firstRows(long rows) {
    return memory.ndim() == 0
        ? this
        : new Destination<>(format, memory.slice(0, 0, rows), buffer, isStaged);
  }

  /** Gives a value to the rows that no part will fill: the buffer's own, or 0. */
  public void fillGaps() {
    if (buffer == null) {
      memory.segment().fill((byte) 0);
    } else if (isStaged) {
      memory.copyFrom(firstRows(format, buffer, format.describePacked(memory)));
    }
  }

  /** Returns the result, once the memory is filled. */
  public A finish() {
    if (!isStaged) {
      return buffer == null ? format.unpack(memory) : buffer;
    }
    try {
      if (buffer == null) {
        return format.unpack(memory);
      }
      format.store(memory, buffer);
      return buffer;
    } finally {
      memory.release();
    }
  }
}
