package dev.tartan.array.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.tartan.array.DType;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Makes arrays of other libraries' memory, after checking all that the kernels rely on. */
public final class Wrapping {
  private Wrapping() {}

  /** Wraps row-major elements; with no shape, all that the segment holds. */
  public static Strided wrap(MemorySegment memory, DType dtype, long... shape) {
    if (shape.length > 0) {
      return wrap(memory, dtype, Strides.rowMajor(shape));
    }
    if (memory.byteSize() % dtype.byteSize() != 0) {
      throw new IllegalArgumentException(
          memory.byteSize() + " bytes are no whole number of " + dtype + " elements");
    }
    return wrap(memory, dtype, Strides.rowMajor(memory.byteSize() / dtype.byteSize()));
  }

  public static Strided wrap(MemorySegment memory, DType dtype, Strides layout) {
    Buffer buffer = Buffer.foreign(memory);
    int alignment = dtype.realType().byteSize();
    if (layout.size() > 0) {
      requireInside(memory, dtype, layout);
      if (memory.address() % alignment != 0) {
        throw new IllegalArgumentException(
            "%s elements must be aligned to %d bytes, and the address is 0x%x"
                .formatted(dtype, alignment, memory.address()));
      }
      if (dtype == DType.BOOL) {
        requireFlags(memory, layout, 0, layout.offset());
      }
    }
    Strides used = layout.size() > 0 ? layout : Strides.rowMajor(layout.shape());
    return new Strided(buffer, dtype, used, memory.isReadOnly() || mayRepeat(used));
  }

  /** Returns a buffer's remaining bytes, if they are in this machine's order and suit the type. */
  public static MemorySegment segmentOf(java.nio.Buffer buffer, DType dtype) {
    if (!buffer.isDirect()) {
      throw new IllegalArgumentException(
          "only a direct buffer can be wrapped; copy one on the heap with NdArray.of");
    }
    ByteOrder order =
        switch (buffer) {
          case ByteBuffer bytes -> bytes.order();
          case DoubleBuffer doubles -> checked(doubles.order(), DType.FLOAT64, dtype);
          case FloatBuffer floats -> checked(floats.order(), DType.FLOAT32, dtype);
          case LongBuffer longs -> checked(longs.order(), DType.INT64, dtype);
          case IntBuffer ints -> checked(ints.order(), DType.INT32, dtype);
          case ShortBuffer shorts -> checked(shorts.order(), DType.INT16, dtype);
          case CharBuffer _ -> throw new IllegalArgumentException("a CharBuffer holds no numbers");
        };
    if (dtype.byteSize() > 1 && !order.equals(ByteOrder.nativeOrder())) {
      throw new IllegalArgumentException(
          "the buffer is %s and this machine %s; fill it after order(ByteOrder.nativeOrder())"
              .formatted(order, ByteOrder.nativeOrder()));
    }
    return MemorySegment.ofBuffer(buffer);
  }

  private static ByteOrder checked(ByteOrder order, DType held, DType wanted) {
    if (wanted.realType() != held) {
      throw new IllegalArgumentException("the buffer holds " + held + ", not " + wanted);
    }
    return order;
  }

  private static void requireInside(MemorySegment memory, DType dtype, Strides layout) {
    // Strides' own bounds would overflow silently.
    long last = memory.byteSize() / dtype.byteSize() - 1;
    long below = layout.offset();
    long above = last - layout.offset();
    boolean inside = below >= 0 && above >= 0;
    for (int axis = 0; inside && axis < layout.ndim(); axis++) {
      long steps = layout.extent(axis) - 1;
      long stride = layout.stride(axis);
      if (steps > 0) {
        inside = -(below / steps) <= stride && stride <= above / steps;
        below += Math.min(0, stride * steps);
        above -= Math.max(0, stride * steps);
      }
    }
    if (!inside) {
      throw new IndexOutOfBoundsException(
          "%s elements of %s leave the %d bytes given".formatted(dtype, layout, memory.byteSize()));
    }
  }

  /** Kernels count and index by these bytes. */
  private static void requireFlags(MemorySegment memory, Strides layout, int axis, long at) {
    if (axis == layout.ndim()) {
      byte flag = memory.get(JAVA_BYTE, at);
      if (flag != 0 && flag != 1) {
        throw new IllegalArgumentException(
            "BOOL elements are 0 or 1, and byte %d is %d; wrap them as UINT8".formatted(at, flag));
      }
      return;
    }
    long distinct = layout.stride(axis) == 0 ? 1 : layout.extent(axis);
    for (long i = 0; i < distinct; i++) {
      requireFlags(memory, layout, axis + 1, at + i * layout.stride(axis));
    }
  }

  /** Returns false if each axis steps over all that the finer ones span. */
  private static boolean mayRepeat(Strides layout) {
    if (layout.isContiguous()) {
      return false;
    }
    long span = 0;
    for (int axis :
        IntStream.range(0, layout.ndim())
            .filter(each -> layout.extent(each) > 1)
            .boxed()
            .sorted(Comparator.comparingLong(each -> Math.abs(layout.stride(each))))
            .toList()) {
      long step = Math.abs(layout.stride(axis));
      if (step <= span) {
        return true;
      }
      span += step * (layout.extent(axis) - 1);
    }
    return false;
  }
}
