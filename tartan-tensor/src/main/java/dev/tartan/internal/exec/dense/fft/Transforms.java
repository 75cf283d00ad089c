package dev.tartan.internal.exec.dense.fft;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.fft.Kind;
import dev.tartan.array.internal.fft.LocalFft;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.TensorType;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.List;

/**
 * Transforms the axes that are whole on their ranks together, and makes the others whole in turn.
 */
public final class Transforms {
  /** Shorter lines are cheaper to hold whole on a few ranks than to transform in pieces. */
  private static final long LONG_LINE = 4096;

  /** The settings of a transform: the signal has the given length along the last of the axes. */
  public record Transform(Kind kind, List<Integer> axes, long length) {}

  private Transforms() {}

  /** Transforms the named axes, or all, at their own lengths. */
  public static Value transform(Value x, int[] axes, Kind kind) {
    if (x.ndim() == 0 && axes.length == 0 && kind == kind.complex()) {
      return Require.dense(x, "a Fourier transform").astype(LocalFft.resultType(x.dtype(), kind));
    }
    return transform(x, axes, kind, x.extent(last(Axes.namedOrAll(axes, x.ndim()))));
  }

  /** Transforms the named axes, or all. The signal has the given length along the last of them. */
  public static Value transform(Value x, int[] axes, Kind kind, long length) {
    Require.dense(x, "a Fourier transform");
    if (kind == Kind.FROM_REAL && x.dtype().isComplex()) {
      throw new IllegalArgumentException(
          "rfft takes real elements, not " + x.dtype() + "; use fft");
    }
    int[] named = Axes.namedOrAll(axes, x.ndim());
    int last = last(named);
    for (int axis : named) {
      requireLength(axis == last ? length : x.extent(axis));
    }
    DType dtype = LocalFft.resultType(x.dtype(), kind);
    return Opaque.one(
        "fft",
        List.of(new Transform(kind, Lists.of(named), length)),
        TensorType.dense(dtype, Axes.splice(x.shape(), last, last + 1, kind.resultExtent(length))),
        in -> compute(DenseShard.of(in.getFirst()), named, kind, length).astype(dtype),
        x);
  }

  private static DenseShard compute(DenseShard dense, int[] named, Kind kind, long length) {
    dense
        .world()
        .expectThroughout(
            dense.weight()
                * DType.COMPLEX128.byteSize()
                * (double) length
                / (double) Math.max(1, dense.extent(last(named))));
    int last = last(named);
    int[] others = Arrays.copyOf(named, named.length - 1);
    DenseShard result;
    if (select(dense.distribution(), named, true).length == 0) {
      result = local(dense, named, kind, length);
    } else if (kind == Kind.TO_REAL) {
      result = along(alongEach(dense, others, Kind.INVERSE), last, kind, length);
    } else if (kind == kind.complex() && length == dense.extent(last)) {
      result = alongEach(dense, named, kind);
    } else {
      result = alongEach(along(dense, last, kind, length), others, kind.complex());
    }
    return result;
  }

  private static int last(int[] axes) {
    if (axes.length == 0) {
      throw new IllegalArgumentException(
          "a real Fourier transform needs an axis, and a 0-d tensor has none");
    }
    return axes[axes.length - 1];
  }

  private static void requireLength(long length) {
    if (length < 1) {
      throw new IllegalArgumentException(
          "a Fourier transform needs a length of at least 1, not " + length);
    }
  }

  /** Axes that are already whole go first, so that a slab needs one exchange. */
  static DenseShard alongEach(DenseShard x, int[] axes, Kind kind) {
    if (axes.length == 0) {
      return x;
    }
    int[] whole = select(x.distribution(), axes, false);
    int[] cut = select(x.distribution(), axes, true);
    if (whole.length > 0) {
      return alongEach(local(x, whole, kind, x.extent(last(whole))), cut, kind);
    }
    DenseShard next = along(x, last(cut), kind, x.extent(last(cut)));
    return alongEach(next, Arrays.copyOf(cut, cut.length - 1), kind);
  }

  private static DenseShard along(DenseShard x, int axis, Kind kind, long length) {
    boolean cut = isCut(x.distribution(), axis);
    if (cut
        && length >= LONG_LINE
        && x.size() > 0
        && x.size() / x.extent(axis) < x.world().size()) {
      return LongLines.transform(x, axis, kind, length);
    }
    DenseShard whole = cut ? x.movedTo(Distributions.makeWhole(x.distribution(), axis)) : x;
    return local(whole, new int[] {axis}, kind, length);
  }

  private static DenseShard local(DenseShard x, int[] axes, Kind kind, long length) {
    Strided lines = LocalFft.transform(x.array(), axes, kind, length);
    Distribution result = x.distribution();
    for (int axis : axes) {
      result = result.with(axis, Placement.whole(lines.extent(axis)));
    }
    return new DenseShard(x.world(), result, lines);
  }

  /** Returns those of the axes that are cut, or those that are not. */
  private static int[] select(Distribution distribution, int[] axes, boolean cut) {
    int[] selected = new int[axes.length];
    int count = 0;
    for (int axis : axes) {
      if (isCut(distribution, axis) == cut) {
        selected[count++] = axis;
      }
    }
    return Arrays.copyOf(selected, count);
  }

  private static boolean isCut(Distribution distribution, int axis) {
    for (int meshAxis : Distributions.meshAxesOf(distribution, axis)) {
      if (distribution.mesh().size(meshAxis) > 1) {
        return true;
      }
    }
    return false;
  }
}
