package dev.tartan.array.internal.index;

import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.MemoryScope;
import java.util.function.ObjLongConsumer;

/** Fills runs of 8-byte elements by calling a function for the index of each. */
public final class Tabulation {
  private static final int CALLS_BETWEEN_CHECKS = 512;

  private Tabulation() {}

  /** The writer is given an element's index in a tensor of this shape, and its address. */
  public static RunFiller of(long[] shape, ObjLongConsumer<long[]> writer) {
    return (address, first, count) ->
        MemoryScope.asUser(
            () -> {
              long[] index = new long[shape.length];
              // The function gets a copy, so that it cannot derail the count.
              long[] lent = new long[shape.length];
              advance(index, shape, first);
              for (long i = 0; i < count; i++) {
                if (i % CALLS_BETWEEN_CHECKS == 0) {
                  Interruption.check();
                }
                System.arraycopy(index, 0, lent, 0, index.length);
                writer.accept(lent, address + i * Long.BYTES);
                advance(index, shape, 1);
              }
              return null;
            });
  }

  private static void advance(long[] index, long[] shape, long steps) {
    long carry = steps;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      index[axis] += carry;
      if (index[axis] < shape[axis]) {
        return;
      }
      carry = index[axis] / shape[axis];
      index[axis] %= shape[axis];
    }
  }
}
