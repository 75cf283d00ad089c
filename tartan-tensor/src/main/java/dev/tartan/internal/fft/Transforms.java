package dev.tartan.internal.fft;

import static dev.tartan.array.DType.COMPLEX64;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.linalg.Operands;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Transforms axis after axis, making each whole on its ranks first. */
public final class Transforms {
  /** Shorter lines are cheaper to hold whole on a few ranks than to transform in pieces. */
  private static final long LONG_LINE = 4096;

  private Transforms() {}

  public static Tensor complex(Tensor x, int[] axes, boolean inverse) {
    DenseTensor dense = DenseTensor.require(x, "a Fourier transform");
    return alongEach(dense, namedOrAll(axes, x.ndim()), inverse).astype(complexType(x));
  }

  public static Tensor fromReal(Tensor x, int[] axes) {
    if (x.dtype().isComplex()) {
      throw new IllegalArgumentException(
          "rfft takes real elements, not " + x.dtype() + "; use fft");
    }
    int[] named = namedOrAll(axes, x.ndim());
    int last = last(named);
    DenseTensor half = along(DenseTensor.require(x, "rfft"), last, Kind.FROM_REAL, x.extent(last));
    return alongEach(half, Arrays.copyOf(named, named.length - 1), false).astype(complexType(x));
  }

  public static Tensor toReal(Tensor x, long length, int[] axes) {
    int[] named = namedOrAll(axes, x.ndim());
    int last = last(named);
    if (length / 2 + 1 != x.extent(last)) {
      throw new IllegalArgumentException(
          "irfft of length %d needs %d frequencies, but axis %d has %d"
              .formatted(length, length / 2 + 1, last, x.extent(last)));
    }
    DenseTensor half =
        alongEach(DenseTensor.require(x, "irfft"), Arrays.copyOf(named, named.length - 1), true);
    return along(half, last, Kind.TO_REAL, length).astype(complexType(x).realType());
  }

  public static int[] namedOrAll(int[] axes, int ndim) {
    return axes.length == 0 ? IntStream.range(0, ndim).toArray() : Axes.distinct(axes, ndim);
  }

  private static int last(int[] axes) {
    if (axes.length == 0) {
      throw new IllegalArgumentException(
          "a real Fourier transform needs an axis, and a 0-d tensor has none");
    }
    return axes[axes.length - 1];
  }

  private static DType complexType(Tensor x) {
    return Operands.resultType(x).promote(COMPLEX64);
  }

  /** Axes that are already whole go first, so that a slab needs one exchange. */
  static DenseTensor alongEach(DenseTensor x, int[] axes, boolean inverse) {
    List<Integer> left = new ArrayList<>(Arrays.stream(axes).boxed().toList().reversed());
    DenseTensor result = x;
    while (!left.isEmpty()) {
      Distribution present = result.distribution();
      Integer axis =
          left.stream().filter(each -> !isCut(present, each)).findFirst().orElse(left.getFirst());
      left.remove(/* element */ axis);
      result = along(result, axis, inverse ? Kind.INVERSE : Kind.FORWARD, x.extent(axis));
    }
    return result;
  }

  private static DenseTensor along(DenseTensor x, int axis, Kind kind, long length) {
    if (length < 1) {
      throw new IllegalArgumentException(
          "a Fourier transform needs a length of at least 1, not " + length);
    }
    boolean cut = isCut(x.distribution(), axis);
    if (cut && length >= LONG_LINE && x.size() / x.extent(axis) < x.world().size()) {
      return LongLines.transform(x, axis, kind, length);
    }
    DenseTensor whole = cut ? x.redistribute(Distributions.makeWhole(x.distribution(), axis)) : x;
    Strided lines =
        x.world().comm().agree(() -> LocalFft.transform(whole.shard(), axis, kind, length));
    Distribution result =
        whole.distribution().with(axis, Placement.whole(kind.resultExtent(length)));
    return new DenseTensor(x.world(), result, lines);
  }

  private static boolean isCut(Distribution distribution, int axis) {
    return Arrays.stream(Distributions.meshAxesOf(distribution, axis))
        .anyMatch(meshAxis -> distribution.mesh().size(meshAxis) > 1);
  }
}
