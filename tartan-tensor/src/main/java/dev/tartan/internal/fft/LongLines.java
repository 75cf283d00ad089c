package dev.tartan.internal.fft;

import static dev.tartan.array.DType.COMPLEX128;

import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.TensorFactory;
import dev.tartan.array.internal.fft.Kind;
import dev.tartan.internal.DenseTensor;
import dev.tartan.layout.internal.Distributions;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.LongToDoubleFunction;

/** Transforms lines that are too few to share out whole, by turning each into many short ones. */
final class LongLines {
  /** The largest number whose square fits in a long. */
  private static final long MAX_ROOT = 3_037_000_499L;

  private LongLines() {}

  static DenseTensor transform(DenseTensor x, int axis, Kind kind, long n) {
    Tensor lines = resized(Shapes.swapAxes(x, axis, -1).astype(COMPLEX128), kind.sourceExtent(n));
    Tensor result =
        switch (kind) {
          case FORWARD -> complex(lines, false);
          case INVERSE -> complex(lines, true);
          case FROM_REAL -> truncated(complex(lines, false), kind.resultExtent(n));
          case TO_REAL -> {
            // Each frequency that has a mirror image stands for it too.
            Tensor weights = vector(lines, lines.extent(-1), k -> k == 0 || 2 * k == n ? 1 : 2);
            yield Elementwise.real(complex(padded(lines.mul(weights), n), true));
          }
        };
    return (DenseTensor) Shapes.swapAxes(result, axis, -1);
  }

  private static Tensor complex(Tensor lines, boolean inverse) {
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
  private static Tensor asMatrix(Tensor lines, long rows, boolean inverse) {
    int ndim = lines.ndim();
    long n = lines.extent(-1);
    long[] shape = Arrays.copyOf(lines.shape(), ndim + 1);
    shape[ndim - 1] = rows;
    shape[ndim] = n / rows;
    Tensor columns = along(lines.reshape(shape), ndim - 1, inverse);
    TensorFactory alike =
        lines.world().distributed(Distributions.permute(columns.distribution(), ndim - 1, ndim));
    double step = (inverse ? 2 : -2) * Math.PI / (double) n;
    Tensor angles = alike.fromFunction(at -> step * (double) (at[0] * at[1]), rows, n / rows);
    Tensor result = along(columns.mul(unitCircle(angles)), ndim, inverse);
    return Shapes.swapAxes(result, -2, -1).reshape(lines.shape());
  }

  /** Bluestein: for a length with no useful factor, convolve with a chirp at a power of two. */
  private static Tensor asConvolution(Tensor lines, boolean inverse) {
    long n = lines.extent(-1);
    long m = Long.highestOneBit(2 * n - 1) << 1;
    double step = (inverse ? Math.PI : -Math.PI) / (double) n;
    Tensor chirp = unitCircle(vector(lines, n, j -> step * (double) squareModulo(j, 2 * n)));
    Tensor filter =
        unitCircle(vector(lines, m, j -> -step * (double) squareModulo(Math.min(j, m - j), 2 * n)));
    Tensor product = complex(padded(lines.mul(chirp), m), false).mul(complex(filter, false));
    Tensor result = truncated(complex(product, true), n).mul(chirp);
    return inverse ? result.div(n) : result;
  }

  private static long squareModulo(long j, long modulus) {
    return j <= MAX_ROOT
        ? j * j % modulus
        : BigInteger.valueOf(j).pow(2).mod(BigInteger.valueOf(modulus)).longValue();
  }

  private static Tensor along(Tensor x, int axis, boolean inverse) {
    return Transforms.alongEach(
        (DenseTensor) x, new int[] {axis}, inverse ? Kind.INVERSE : Kind.FORWARD);
  }

  private static Tensor unitCircle(Tensor angles) {
    return Elementwise.complex(Elementwise.cos(angles), Elementwise.sin(angles));
  }

  private static Tensor vector(Tensor model, long length, LongToDoubleFunction element) {
    return model.world().split(0).fromFunction(at -> element.applyAsDouble(at[0]), length);
  }

  private static Tensor resized(Tensor lines, long length) {
    long present = lines.extent(-1);
    return present == length
        ? lines
        : present > length ? truncated(lines, length) : padded(lines, length);
  }

  private static Tensor truncated(Tensor lines, long length) {
    return Indexing.get(lines, Index.ellipsis(), Index.to(length)).resplit(-1);
  }

  private static Tensor padded(Tensor lines, long length) {
    long[] rest = lines.shape();
    rest[rest.length - 1] = length - lines.extent(-1);
    return Shapes.concat(-1, lines, lines.world().split(-1).zeros(COMPLEX128, rest)).resplit(-1);
  }
}
