package dev.tartan.linalg;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.COMPLEX64;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.linalg.Matrices.assertClose;
import static dev.tartan.linalg.Matrices.assertRefused;
import static dev.tartan.linalg.Matrices.whole;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.tartan.Fft;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NdArray;
import dev.tartan.fixtures.Spreads;
import dev.tartan.layout.Distribution;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FftTest {
  private static final long[][] SHAPES = {{1}, {2}, {17}, {211}, {422}, {6, 1}, {8, 5}, {3, 4, 6}};

  /** The definition, summed term by term along each axis. */
  private static NdArray naive(NdArray x, int... axes) {
    NdArray result = x;
    for (int axis : axes) {
      int n = (int) x.extent(axis);
      int step =
          IntStream.range(axis + 1, x.ndim())
              .map(i -> (int) x.extent(i))
              .reduce(1, (a, b) -> a * b);
      double[] cos =
          IntStream.range(0, n).mapToDouble(i -> Math.cos(-2 * Math.PI * i / n)).toArray();
      double[] sin =
          IntStream.range(0, n).mapToDouble(i -> Math.sin(-2 * Math.PI * i / n)).toArray();
      double[] re = Matrices.real(result);
      double[] im = Matrices.imag(result);
      double[] sumRe = new double[re.length];
      double[] sumIm = new double[re.length];
      for (int at = 0; at < re.length; at++) {
        int k = at / step % n;
        for (int j = 0; j < n; j++) {
          int from = at + (j - k) * step;
          sumRe[at] += re[from] * cos[j * k % n] - im[from] * sin[j * k % n];
          sumIm[at] += re[from] * sin[j * k % n] + im[from] * cos[j * k % n];
        }
      }
      result = Matrices.complex(sumRe, sumIm, x.shape());
    }
    return result;
  }

  private static void assertTransforms(int ranks, long[] shape, int[] axes, double tolerance) {
    SplittableRandom random = new SplittableRandom(6);
    NdArray complex = Matrices.random(random, COMPLEX128, shape);
    NdArray real = Matrices.random(random, FLOAT64, shape);
    int last = axes[axes.length - 1];
    NdArray spectrum = naive(complex, axes);
    NdArray half = naive(real, axes).slice(last, 0, shape[last] / 2 + 1);
    World.run(
        ranks,
        world -> {
          for (Distribution spread : Spreads.of(ranks, shape)) {
            assertClose(
                spectrum, whole(Fft.fftn(Spreads.place(world, complex, spread), axes)), tolerance);
            assertClose(
                complex, whole(Fft.ifftn(Spreads.place(world, spectrum, spread), axes)), 1e-13);
            Tensor transformed = Fft.rfftn(Spreads.place(world, real, spread), axes);
            assertClose(half, whole(transformed), tolerance);
            assertClose(real, whole(Fft.irfftn(transformed, shape[last], axes)), 1e-13);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void matchesTheDefinition(int ranks) {
    for (long[] shape : SHAPES) {
      assertTransforms(ranks, shape, IntStream.range(0, shape.length).toArray(), 1e-12);
    }
    assertTransforms(ranks, new long[] {5, 3, 4}, new int[] {2, 0}, 1e-12);
  }

  @ParameterizedTest
  @ValueSource(longs = {4096, 4099, 4125})
  void aLongLineIsTransformedInPieces(long length) {
    assertTransforms(3, new long[] {length}, new int[] {0}, 1e-11);
    World.run(
        3, world -> assertFalse(Fft.fft(world.split(0).ones(FLOAT64, length)).isReplicated()));
  }

  @Test
  void fewerLongLinesThanRanks() {
    assertTransforms(4, new long[] {4100, 2}, new int[] {0}, 1e-11);
  }

  private static NdArray resized(NdArray x, long length) {
    long[] shape = x.shape();
    shape[shape.length - 1] = length;
    NdArray result = NdArray.zeros(x.dtype(), shape);
    long kept = Math.min(length, x.extent(-1));
    result.slice(-1, 0, kept).copyFrom(x.slice(-1, 0, kept));
    return result;
  }

  private static void assertResizes(int ranks, long[] shape, long length) {
    SplittableRandom random = new SplittableRandom(7);
    NdArray complex = Matrices.random(random, COMPLEX128, shape);
    NdArray real = Matrices.random(random, FLOAT64, shape);
    World local = World.local();
    NdArray forward = whole(Fft.fft(local.of(resized(complex, length))));
    NdArray inverse = whole(Fft.ifft(local.of(resized(complex, length))));
    NdArray half = whole(Fft.rfft(local.of(resized(real, length))));
    NdArray signal = whole(Fft.irfftn(local.of(resized(complex, length / 2 + 1)), length));
    World.run(
        ranks,
        world -> {
          for (Distribution spread : Spreads.of(ranks, shape)) {
            Tensor z = Spreads.place(world, complex, spread);
            assertClose(forward, whole(Fft.fft(z, length)), 1e-11);
            assertClose(inverse, whole(Fft.ifft(z, length)), 1e-13);
            assertClose(half, whole(Fft.rfft(Spreads.place(world, real, spread), length)), 1e-11);
            assertClose(signal, whole(Fft.irfftn(z, length)), 1e-13);
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aLengthCropsOrPads(int ranks) {
    for (long length : new long[] {1, 4, 13}) {
      assertResizes(ranks, new long[] {3, 6}, length);
    }
    assertResizes(ranks, new long[] {0}, 4);
  }

  @Test
  void aLongLineIsCroppedOrPaddedInPieces() {
    assertResizes(3, new long[] {5000}, 4096);
    assertResizes(3, new long[] {5}, 4096);
  }

  @Test
  void irfftCropsAndPadsAsNumPyDoes() {
    Tensor spectrum = Fft.rfft(World.local().arange(4).add(1));
    assertArrayEquals(new double[] {4, 6}, Fft.irfft(spectrum, 2).toDoubleArray(), 1e-15);
    assertArrayEquals(new double[] {10}, Fft.irfft(spectrum, 1).toDoubleArray(), 1e-15);
    double root = Math.sqrt(0.5);
    assertArrayEquals(
        new double[] {0.25, 1.25 - root, 1.25, 1.25, 1.25, 1.25 + root, 2.25, 1.25},
        Fft.irfft(spectrum, 8).toDoubleArray(),
        1e-15);
  }

  @Test
  void typesHelpersAndRefusals() {
    World world = World.local();
    Tensor five = world.arange(5);
    assertEquals(COMPLEX128, Fft.fft(five).dtype());
    assertEquals(COMPLEX64, Fft.rfft(five.astype(FLOAT32)).dtype());
    assertEquals(FLOAT32, Fft.irfft(five.astype(COMPLEX64), 8).dtype());
    assertArrayEquals(new long[] {0, 4}, Fft.ifft(world.ones(FLOAT64, 0, 4)).shape());
    assertArrayEquals(new double[] {0, 0.5, -1, -0.5}, Fft.fftfreq(world, 4, 0.5).toDoubleArray());
    assertArrayEquals(new double[] {0, 0.5, 1}, Fft.rfftfreq(world, 4, 0.5).toDoubleArray());
    assertArrayEquals(new long[] {3, 4, 0, 1, 2}, Fft.fftshift(five).toLongArray());
    assertArrayEquals(new long[] {2, 3, 4, 0, 1}, Fft.ifftshift(five).toLongArray());
    assertRefused("at least 1", () -> Fft.fft(world.arange(0)));
    assertRefused("real elements", () -> Fft.rfft(five.astype(COMPLEX128)));
    assertRefused("at least 1", () -> Fft.irfft(five, 0));
    assertRefused("at least 1", () -> Fft.fftn(world.ones(FLOAT64, 0, 4)));
  }
}
