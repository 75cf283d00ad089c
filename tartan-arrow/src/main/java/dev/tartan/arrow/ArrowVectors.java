package dev.tartan.arrow;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.arrow.internal.Vectors;
import java.lang.foreign.Arena;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;

/** Turns Arrow's Java vectors into arrays and back. Nothing here communicates. */
public final class ArrowVectors {
  private ArrowVectors() {}

  /**
   * Returns a vector's values as a read-only array. It is a view if the vector has no nulls and
   * Tartan has its type, and else a copy. A view keeps the vector's memory until {@code arena}
   * closes, even if the vector is closed first; close the arena before the vector's allocator.
   *
   * @param arena any arena but a confined one
   * @throws IllegalArgumentException if the vector holds no numbers, or integers and a null; among
   *     floating-point numbers a null becomes NaN
   */
  public static NdArray toArray(FieldVector vector, Arena arena) {
    return Vectors.toArray(vector, null, arena);
  }

  /**
   * As {@link #toArray(FieldVector, Arena)}, cast to a type. If that type has NaN, any null becomes
   * NaN.
   */
  public static NdArray toArray(FieldVector vector, DType dtype, Arena arena) {
    return Vectors.toArray(vector, requireNonNull(dtype, "dtype"), arena);
  }

  /**
   * Returns a vector with no nulls, which the caller closes and must not write to. It shares the
   * memory of a contiguous array unless that is BOOL, and keeps the memory even past its scope.
   *
   * @throws IllegalArgumentException if the array is complex, has no axis, or has more elements
   *     than an {@code int} counts
   */
  public static FieldVector toVector(NdArray array, String name, BufferAllocator allocator) {
    return Vectors.toVector(array, name, allocator);
  }
}
