package dev.tartan.internal.exec.dense.fft;

import static dev.tartan.array.DType.COMPLEX128;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.fft.Kind;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Pad;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongToDoubleFunction;

/** Transforms lines that are too few to share out whole, by turning each into many short ones. */
final class LongLines {
  /** The largest number whose square fits in a long. */
  private static final long MAX_ROOT = 3_037_000_499L;

  private LongLines() {}

  static DenseShard transform(DenseShard x, int axis, Kind kind, long n) {
    Value lines = resized(x.swapAxes(axis, -1).astype(COMPLEX128), kind.sourceExtent(n));
    Value result =
        switch (kind) {
          case FORWARD -> complex(lines, false);
          case INVERSE -> complex(lines, true);
          case FROM_REAL -> truncated(complex(lines, false), kind.resultExtent(n));
          case TO_REAL -> {
            // Each frequency that has a mirror image stands for it too.
            Value weights = vector(lines, lines.extent(-1), k -> k == 0 || 2 * k == n ? 1 : 2);
            yield complex(padded(lines.mul(weights), n), true).map(Op.REAL);
          }
        };
    return (DenseShard) result.swapAxes(axis, -1);
  }

  private static Value complex(Value lines, boolean inverse) {
    long n = lines.extent(-1);
    long root = (long) Math.sqrt((double) n);
    long rows = root;
    while (n % rows != 0) {
      rows--;
    }
    boolean sharesOut = rows >= Math.min(lines.world().size(), root / 2);
    return sharesOut ? asMatrix(lines, rows, inverse) : asConvolution(lines, inverse);
  }

  /** Cooley and Tukey: transform a matrix's columns, rotate each element, transform the rows. */
  private static Value asMatrix(Value lines, long rows, boolean inverse) {
    int ndim = lines.ndim();
    long n = lines.extent(-1);
    long[] shape = Arrays.copyOf(lines.shape(), ndim + 1);
    shape[ndim - 1] = rows;
    shape[ndim] = n / rows;
    Value columns = along(lines.reshape(shape), ndim - 1, inverse);
    Distribution alike = Distributions.permute(columns.distribution(), ndim - 1, ndim);
    double step = (inverse ? 2 : -2) * Math.PI / (double) n;
    Value angles = Create.doubles(alike, at -> step * (double) (at[0] * at[1])).in(lines.world());
    Value result = along(columns.mul(unitCircle(angles)), ndim, inverse);
    return result.swapAxes(-2, -1).reshape(lines.shape());
  }

  /** Bluestein: for a length with no useful factor, convolve with a chirp at a power of two. */
  private static Value asConvolution(Value lines, boolean inverse) {
    long n = lines.extent(-1);
    long m = Long.highestOneBit(2 * n - 1) << 1;
    double step = (inverse ? Math.PI : -Math.PI) / (double) n;
    Value chirp = unitCircle(vector(lines, n, j -> step * (double) squareModulo(j, 2 * n)));
    Value filter =
        unitCircle(vector(lines, m, j -> -step * (double) squareModulo(Math.min(j, m - j), 2 * n)));
    Value product = complex(padded(lines.mul(chirp), m), false).mul(complex(filter, false));
    Value result = truncated(complex(product, true), n).mul(chirp);
    return inverse ? result.div(n) : result;
  }

  private static long squareModulo(long j, long modulus) {
    return j <= MAX_ROOT
        ? j * j % modulus
        : BigInteger.valueOf(j).pow(2).mod(BigInteger.valueOf(modulus)).longValue();
  }

  private static Value along(Value x, int axis, boolean inverse) {
    return Transforms.alongEach(
        (DenseShard) x, new int[] {axis}, inverse ? Kind.INVERSE : Kind.FORWARD);
  }

  private static Value unitCircle(Value angles) {
    return angles.map(Op.COS).map(Op.COMPLEX, angles.map(Op.SIN));
  }

  private static Value vector(Value model, long length, LongToDoubleFunction element) {
    return Create.doubles(
            Distribution.split(model.world().size(), 0, length), at -> element.applyAsDouble(at[0]))
        .in(model.world());
  }

  private static Value resized(Value lines, long length) {
    long present = lines.extent(-1);
    return present == length
        ? lines
        : present > length ? truncated(lines, length) : padded(lines, length);
  }

  private static Value truncated(Value lines, long length) {
    return lines.slice(-1, 0, length).resplit(-1);
  }

  private static Value padded(Value lines, long length) {
    int last = lines.ndim() - 1;
    List<Long> extents = Lists.of(Axes.splice(lines.shape(), last, last + 1, length));
    return new Pad(List.of(Slice.all(lines.shape())), extents, Scalar.zero(COMPLEX128))
        .on(lines)
        .resplit(-1);
  }
}
