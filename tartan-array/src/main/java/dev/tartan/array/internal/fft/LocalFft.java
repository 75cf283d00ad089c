package dev.tartan.array.internal.fft;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;

/** Fourier transforms along axes of one rank's array. Each line is computed in double precision. */
public final class LocalFft {
  /** A length with no useful factor takes tables of twice that many doubles in Java arrays. */
  private static final long MAX_LENGTH = 1 << 29;

  private LocalFft() {}

  /** Returns the type of a transform's result: single precision only for single precision. */
  public static DType resultType(DType source, Kind kind) {
    DType complex = source.realType() == DType.FLOAT32 ? DType.COMPLEX64 : DType.COMPLEX128;
    return kind == Kind.TO_REAL ? complex.realType() : complex;
  }

  /**
   * Returns a new array that holds the transform of {@code x}, which may have any type and strides.
   *
   * @param axes one or more distinct axes, counted from 0. The last is transformed as {@code kind}
   *     says, and the others as {@code kind.complex()} does.
   * @param length the signal's length along the last of the axes, at least 1. That axis of {@code
   *     x} is read as if cropped, or padded with zeros, to {@code kind.sourceExtent(length)}.
   */
  public static Strided transform(Strided x, int[] axes, Kind kind, long length) {
    int last = axes[axes.length - 1];
    for (int axis : axes) {
      requireShort(axis == last ? length : x.extent(axis));
    }
    if (x.size() == 0) {
      return Strided.zeros(resultType(x.dtype(), kind), shape(x, last, kind.resultExtent(length)));
    }
    try (MemoryScope scope = MemoryScope.open()) {
      Strided input = resized(floating(x), last, kind.sourceExtent(length));
      if (kind == Kind.FORWARD && !input.dtype().isComplex()) {
        return scope.keep(bySymmetry(input, axes));
      }
      Strided result = kind == Kind.TO_REAL ? input : along(input, last, kind, length);
      for (int i = axes.length - 2; i >= 0; i--) {
        result =
            result.equals(input)
                ? along(input, axes[i], kind.complex(), x.extent(axes[i]))
                : inPlace(result, axes[i], kind.complex());
      }
      return scope.keep(kind == Kind.TO_REAL ? along(result, last, kind, length) : result);
    }
  }

  private static void requireShort(long length) {
    if (length > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "one rank transforms lines of at most %d elements, not %d; split the axis over several"
              .formatted(MAX_LENGTH, length));
    }
  }

  private static Strided floating(Strided x) {
    return x.dtype().realType().isFloating() ? x : x.astype(DType.FLOAT64);
  }

  private static Strided resized(Strided x, int axis, long extent) {
    if (x.extent(axis) >= extent) {
      return x.extent(axis) == extent ? x : x.slice(axis, 0, extent);
    }
    Strided padded = Strided.zeros(x.dtype(), shape(x, axis, extent));
    padded.slice(axis, 0, x.extent(axis)).copyFrom(x);
    return padded;
  }

  /** Transforms a real array at half the cost of a complex one. */
  private static Strided bySymmetry(Strided x, int[] axes) {
    int last = axes[axes.length - 1];
    Strided result = Strided.empty(resultType(x.dtype(), Kind.FORWARD), x.shape());
    Strided half = result.slice(last, 0, Kind.FROM_REAL.resultExtent(x.extent(last)));
    AxisFft.run(Kind.FROM_REAL, (int) x.extent(last), x, half, last);
    for (int i = axes.length - 2; i >= 0; i--) {
      inPlace(half, axes[i], Kind.FORWARD);
    }
    Symmetry.complete(result, axes);
    return result;
  }

  private static Strided inPlace(Strided x, int axis, Kind kind) {
    AxisFft.run(kind, (int) x.extent(axis), x, x, axis);
    return x;
  }

  private static Strided along(Strided x, int axis, Kind kind, long length) {
    Strided result =
        Strided.empty(resultType(x.dtype(), kind), shape(x, axis, kind.resultExtent(length)));
    AxisFft.run(kind, (int) length, x, result, axis);
    return result;
  }

  private static long[] shape(Strided x, int axis, long extent) {
    long[] shape = x.shape();
    shape[axis] = extent;
    return shape;
  }
}
