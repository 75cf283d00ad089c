package dev.tartan.array.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.tartan.array.DType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;

/** Copies between Java's primitive arrays and off-heap ones. */
public final class JavaArrays {
  /** The longest array that every JVM allocates. */
  public static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

  private JavaArrays() {}

  /** Returns the element type that matches a primitive array. */
  public static DType dtypeOf(Object values) {
    return switch (values) {
      case double[] _ -> DType.FLOAT64;
      case float[] _ -> DType.FLOAT32;
      case long[] _ -> DType.INT64;
      case int[] _ -> DType.INT32;
      case short[] _ -> DType.INT16;
      case byte[] _ -> DType.INT8;
      case boolean[] _ -> DType.BOOL;
      default -> throw new IllegalArgumentException(values.getClass() + " has no element type");
    };
  }

  /** Returns {@code shape}, or one axis if it is empty, having checked it against the values. */
  public static long[] shapeFor(Object values, long... shape) {
    int length = Array.getLength(values);
    if (shape.length > 0 && Axes.size(shape) != length) {
      throw new IllegalArgumentException(
          length + " values do not fill shape " + Axes.format(shape));
    }
    return shape.length == 0 ? new long[] {length} : shape;
  }

  /** Copies a primitive array off the heap. */
  public static Strided copyOf(Object values, long... shape) {
    Strided array = Strided.empty(dtypeOf(values), shapeFor(values, shape));
    copyIn(values, 0, array.segment(), Array.getLength(values));
    return array;
  }

  /** Returns the elements, cast to {@code target}, as the primitive array that matches it. */
  public static Object toArray(Strided array, DType target) {
    array.requireReal();
    if (array.size() > MAX_LENGTH) {
      throw new IllegalArgumentException(array.size() + " elements do not fit in a Java array");
    }
    Object values = Array.newInstance(layoutOf(target).carrier(), (int) array.size());
    try (Buffer.Pin _ = array.buffer().pin();
        MemoryScope _ = MemoryScope.open()) {
      copyOut(array.as(target).contiguous().segment(), values, 0, (int) array.size());
    }
    return values;
  }

  /** Copies {@code count} elements, from index {@code from}, to the start of {@code target}. */
  public static void copyIn(Object values, int from, MemorySegment target, int count) {
    if (values instanceof boolean[] flags) {
      for (int i = 0; i < count; i++) {
        target.set(JAVA_BYTE, i, (byte) (flags[from + i] ? 1 : 0));
      }
    } else {
      MemorySegment.copy(values, from, target, layoutOf(dtypeOf(values)), 0, count);
    }
  }

  /** Copies {@code count} elements from the start of {@code source}, to index {@code from}. */
  public static void copyOut(MemorySegment source, Object values, int from, int count) {
    if (values instanceof boolean[] flags) {
      for (int i = 0; i < count; i++) {
        flags[from + i] = source.get(JAVA_BYTE, i) != 0;
      }
    } else {
      MemorySegment.copy(source, layoutOf(dtypeOf(values)), 0, values, from, count);
    }
  }

  private static ValueLayout layoutOf(DType dtype) {
    return switch (dtype) {
      case BOOL -> ValueLayout.JAVA_BOOLEAN;
      case INT8, UINT8 -> JAVA_BYTE;
      case INT16 -> ValueLayout.JAVA_SHORT_UNALIGNED;
      case INT32 -> ValueLayout.JAVA_INT_UNALIGNED;
      case INT64 -> ValueLayout.JAVA_LONG_UNALIGNED;
      case FLOAT32 -> ValueLayout.JAVA_FLOAT_UNALIGNED;
      case FLOAT64 -> ValueLayout.JAVA_DOUBLE_UNALIGNED;
      case COMPLEX64, COMPLEX128 -> throw new IllegalArgumentException("Java has no " + dtype);
    };
  }
}
