package dev.tartan.array.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.index.Masks;
import java.util.List;

/**
 * Moves the elements of contiguous arrays by position, whatever their type. Positions are not
 * checked: they come from patterns.
 */
public final class Values {
  private Values() {}

  /** The array itself if it is contiguous and of this type, and else a copy that is. */
  public static Strided contiguous(Strided array, DType dtype) {
    return array.as(dtype).contiguous();
  }

  /** Throws if a scope has released the array. */
  static void requireLive(Strided array) {
    long _ = array.buffer().address();
  }

  /** The elements at row-major positions. */
  public static Strided take(Strided source, Indices positions) {
    Strided taken = Strided.empty(source.dtype(), positions.size());
    long in = source.address();
    long out = taken.address();
    int bytes = source.dtype().byteSize();
    Chunks.each(
        positions.size(),
        (from, to) -> {
          for (long i = from; i < to; i++) {
            move(in + positions.get(i) * bytes, out + i * bytes, bytes);
          }
        },
        source);
    return taken;
  }

  /** The elements at row-major positions, and {@code absent} for each negative position. */
  public static Strided take(Strided source, Indices positions, Scalar absent) {
    Strided taken = Strided.empty(source.dtype(), positions.size());
    Strided standIn = absent.toArray();
    long in = source.address();
    long out = taken.address();
    long other = standIn.address();
    int bytes = source.dtype().byteSize();
    Chunks.each(
        positions.size(),
        (from, to) -> {
          for (long i = from; i < to; i++) {
            long position = positions.get(i);
            move(position < 0 ? other : in + position * bytes, out + i * bytes, bytes);
          }
        },
        source,
        standIn);
    return taken;
  }

  /** The elements of a view of any strides at coordinates of a shape that it broadcasts to. */
  public static Strided at(Strided array, Tuples coordinates) {
    List<Indices> axes = coordinates.axes();
    long[] strides = new long[axes.size()];
    for (int back = 1; back <= array.ndim(); back++) {
      int axis = array.ndim() - back;
      strides[strides.length - back] = array.extent(axis) == 1 ? 0 : array.stride(axis);
    }
    Indices offsets =
        Indices.compute(
            coordinates.count(),
            Long.MAX_VALUE,
            i -> {
              long offset = 0;
              for (int axis = 0; axis < axes.size(); axis++) {
                offset += axes.get(axis).get(i) * strides[axis];
              }
              return offset;
            });
    return take(array, offsets);
  }

  /** Writes values to distinct row-major positions of {@code target}. */
  public static void put(Strided target, Indices positions, Strided values) {
    long in = values.address();
    long out = target.address();
    int bytes = target.dtype().byteSize();
    Chunks.each(
        positions.size(),
        (from, to) -> {
          for (long i = from; i < to; i++) {
            move(in + i * bytes, out + positions.get(i) * bytes, bytes);
          }
        },
        values,
        target);
  }

  /** 1-d arrays laid end to end in a new one, cast to its type. */
  public static Strided join(List<Strided> parts, DType dtype) {
    Strided joined = Strided.empty(dtype, parts.stream().mapToLong(Strided::size).sum());
    long next = 0;
    for (Strided part : parts) {
      joined.slice(0, next, next + part.size()).copyFrom(part);
      next += part.size();
    }
    return joined;
  }

  /** The row-major positions of the elements that are not zero, in a view of any strides. */
  public static Indices positionsOfNonZeros(Strided elements) {
    return Indices.of(Masks.positions(elements, 0));
  }

  /**
   * The row-major positions of the elements that a fill of their type cannot stand for. A zero of
   * the other sign is one, but all NaNs are alike.
   */
  public static Indices positionsUnlike(Strided elements, Scalar fill) {
    DType dtype = elements.dtype();
    if (!dtype.isComplex()) {
      return positionsOfNonZeros(unlike(elements, fill));
    }
    Strided real = unlike(elements.real(), Scalar.of(dtype.realType(), fill.real()));
    Strided imag = unlike(elements.imag(), Scalar.of(dtype.realType(), fill.imaginary()));
    return positionsOfNonZeros(Ufunc.apply(Op.LOGICAL_OR, real, imag));
  }

  private static Strided unlike(Strided elements, Scalar fill) {
    return fill.isNaN()
        ? Ufunc.apply(Op.EQUAL, elements, elements)
        : Ufunc.apply(Op.NOT_EQUAL, bits(elements), bits(fill.toArray()));
  }

  private static Strided bits(Strided array) {
    DType word = array.dtype() == DType.FLOAT32 ? DType.INT32 : DType.INT64;
    return array.dtype().isFloating() ? array.view(word, array.layout()) : array;
  }

  /** As {@link #positionsUnlike}, but zeros of either sign are equal. */
  public static Indices positionsUnequal(Strided elements, Scalar fill) {
    return positionsOfNonZeros(
        fill.isNaN()
            ? Ufunc.apply(Op.EQUAL, elements, elements)
            : Ufunc.apply(Op.NOT_EQUAL, elements, fill.toArray()));
  }

  private static void move(long from, long to, int bytes) {
    switch (bytes) {
      case 1 -> Raw.setByte(to, Raw.getByte(from));
      case 2 -> Raw.setShort(to, Raw.getShort(from));
      case 4 -> Raw.setInt(to, Raw.getInt(from));
      case 8 -> Raw.setLong(to, Raw.getLong(from));
      default -> {
        Raw.setLong(to, Raw.getLong(from));
        Raw.setLong(to + Long.BYTES, Raw.getLong(from + Long.BYTES));
      }
    }
  }
}
