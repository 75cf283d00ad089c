package dev.tartan.array.internal.fft;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT64;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.jtransforms.fft.DoubleFFT_1D;
import org.jtransforms.utils.CommonUtils;

/** Fourier transforms along axes of one rank's array. */
public final class LocalFft {
  /** JTransforms keeps tables of several times this length in Java arrays. */
  private static final long MAX_LENGTH = 1 << 27;

  private static final long ELEMENTS_PER_TASK = 1 << 14;

  static {
    // Its own pool would ignore the rank's share of the cores, and keep the JVM from ending.
    CommonUtils.setThreadsBeginN_1D_FFT_2Threads(Long.MAX_VALUE);
    CommonUtils.setThreadsBeginN_1D_FFT_4Threads(Long.MAX_VALUE);
  }

  private LocalFft() {}

  /** Returns the type of a transform's result: single precision only for single precision. */
  public static DType resultType(DType source, Kind kind) {
    DType complex = source.realType() == DType.FLOAT32 ? DType.COMPLEX64 : COMPLEX128;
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
    int last = axes.length - 1;
    Strided result = kind == Kind.TO_REAL ? x : along(x, axes[last], kind, length);
    for (int i = 0; i < last; i++) {
      result = along(result, axes[i], kind.complex(), x.extent(axes[i]));
    }
    result = kind == Kind.TO_REAL ? along(result, axes[last], kind, length) : result;
    return result.as(resultType(x.dtype(), kind));
  }

  private static Strided along(Strided x, int axis, Kind kind, long length) {
    if (length > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "one rank transforms lines of at most %d elements, not %d; split the axis over several"
              .formatted(MAX_LENGTH, length));
    }
    int last = x.ndim() - 1;
    int[] swapped =
        IntStream.rangeClosed(0, last).map(i -> i == axis ? last : i == last ? axis : i).toArray();
    long[] shape = x.transpose(swapped).shape();
    shape[last] = kind.sourceExtent(length);
    long kept = Math.min(shape[last], x.extent(axis));
    Strided in = Strided.zeros(kind == Kind.FROM_REAL ? FLOAT64 : COMPLEX128, shape);
    in.slice(last, 0, kept).copyFrom(x.transpose(swapped).slice(last, 0, kept));
    shape[last] = kind.resultExtent(length);
    Strided out = Strided.empty(kind == Kind.TO_REAL ? FLOAT64 : COMPLEX128, shape);
    if (out.size() > 0) {
      transformRows(in, out, kind, (int) length);
    }
    in.release();
    return out.transpose(swapped);
  }

  private static void transformRows(Strided in, Strided out, Kind kind, int n) {
    long rows = out.size() / out.extent(-1);
    int inCount = (int) (in.byteSize() / rows / Double.BYTES);
    int outCount = (int) (out.byteSize() / rows / Double.BYTES);
    DoubleFFT_1D plan = new DoubleFFT_1D(n);
    Parallel.ranges(
        rows,
        Math.ceilDiv(ELEMENTS_PER_TASK, n),
        (from, to) -> {
          double[] line = new double[Math.max(inCount, outCount)];
          MemorySegment source = in.segment();
          MemorySegment target = out.segment();
          for (long row = from; row < to; row++) {
            MemorySegment.copy(source, JAVA_DOUBLE, row * inCount * Double.BYTES, line, 0, inCount);
            transformLine(plan, line, kind, n);
            MemorySegment.copy(
                line, 0, target, JAVA_DOUBLE, row * outCount * Double.BYTES, outCount);
          }
        });
  }

  /**
   * JTransforms packs a real signal's spectrum into n numbers: the one that belongs at index n
   * takes the place of frequency zero's imaginary part.
   */
  private static void transformLine(DoubleFFT_1D plan, double[] line, Kind kind, int n) {
    switch (kind) {
      case FORWARD -> plan.complexForward(line);
      case INVERSE -> plan.complexInverse(line, true);
      case FROM_REAL -> {
        plan.realForward(line);
        line[line.length - 1] = 0;
        line[n] = line[1];
        line[1] = 0;
      }
      case TO_REAL -> {
        line[1] = line[n];
        plan.realInverse(line, true);
      }
    }
  }
}
