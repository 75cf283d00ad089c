package dev.tartan.internal.fft;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT64;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.jtransforms.fft.DoubleFFT_1D;
import org.jtransforms.utils.CommonUtils;

/** Transforms every line along one axis of a rank's array, through JTransforms. */
final class LocalFft {
  /** JTransforms keeps tables of several times this length in Java arrays. */
  private static final long MAX_LENGTH = 1 << 27;

  private static final long ELEMENTS_PER_TASK = 1 << 14;

  static {
    // Its own pool would ignore the rank's share of the cores, and keep the JVM from ending.
    CommonUtils.setThreadsBeginN_1D_FFT_2Threads(Long.MAX_VALUE);
    CommonUtils.setThreadsBeginN_1D_FFT_4Threads(Long.MAX_VALUE);
  }

  private LocalFft() {}

  static Strided transform(Strided x, int axis, Kind kind, long length) {
    if (length > MAX_LENGTH) {
      throw new IllegalArgumentException(
          "one rank transforms lines of at most %d elements, not %d; split the axis over several"
              .formatted(MAX_LENGTH, length));
    }
    int last = x.ndim() - 1;
    int[] swapped =
        IntStream.rangeClosed(0, last).map(i -> i == axis ? last : i == last ? axis : i).toArray();
    Strided in =
        x.transpose(swapped).as(kind == Kind.FROM_REAL ? FLOAT64 : COMPLEX128).contiguous();
    long[] shape = in.shape();
    shape[last] = kind.resultExtent(length);
    Strided out = Strided.empty(kind == Kind.TO_REAL ? FLOAT64 : COMPLEX128, shape);
    if (out.size() > 0) {
      transformRows(in, out, kind, (int) length);
    }
    if (in.buffer() != x.buffer()) {
      in.release();
    }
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
