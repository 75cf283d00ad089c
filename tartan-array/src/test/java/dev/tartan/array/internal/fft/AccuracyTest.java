package dev.tartan.array.internal.fft;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Strided;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every kind of transform against an exact sum, for a line alone and for one among others. */
class AccuracyTest {
  /** Relative, in the 2-norm. NumPy's worst over the lengths to 1,000 is 5.8e-16. */
  private static final double DOUBLE_ERROR = 9e-16;

  /** One rounding to a float errs by up to 6e-8. */
  private static final double SINGLE_ERROR = 7e-8;

  @Test
  void everyLengthTo1000() {
    for (int n = 1; n <= 1000; n++) {
      assertAccurate(n, n <= 64 ? IntStream.range(0, n).toArray() : someFrequencies(n));
    }
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = "true")
  void everyFrequencyOfEveryLengthTo1000() {
    for (int n = 1; n <= 1000; n++) {
      assertAccurate(n, IntStream.range(0, n).toArray());
    }
  }

  /** Powers, primes, and lengths whose factors are one small and one too large for the lanes. */
  @ParameterizedTest
  @ValueSource(ints = {8192, 8191, 16_384, 16_386, 19_683, 20_014, 24_216, 30_030, 49_254, 65_537})
  void longLines(int n) {
    assertAccurate(n, someFrequencies(n));
  }

  private static int[] someFrequencies(int n) {
    IntStream edges = IntStream.of(0, 1, n / 4, n / 2 - 1, n / 2, n - 1);
    return IntStream.concat(edges, new SplittableRandom(n).ints(58, 0, n)).toArray();
  }

  private static void assertAccurate(int n, int[] checked) {
    ExactDft exact = new ExactDft(n);
    SplittableRandom random = new SplittableRandom(n);
    // Floats, so that one sum serves both precisions.
    double[] re = random.doubles(n, -1, 1).map(x -> (float) x).toArray();
    double[] im = random.doubles(n, -1, 1).map(x -> (float) x).toArray();
    double[][] ofComplex = new double[n][];
    double[][] ofReal = new double[n][];
    double[][] ofSymmetric = new double[n][];
    double[] evenRe = new double[n];
    double[] oddIm = new double[n];
    for (int j = 0; j < n; j++) {
      evenRe[j] = re[Math.min(j, n - j)];
      oddIm[j] = j == 0 || 2 * j == n ? 0 : 2 * j < n ? im[j] : -im[n - j];
    }
    double[] zeros = new double[n];
    for (int k : checked) {
      ofComplex[k] = exact.at(k, re, im);
      ofReal[k] = 2 * k <= n ? exact.at(k, re, zeros) : null;
      ofSymmetric[k] = exact.at(k, evenRe, oddIm);
    }
    for (DType type : new DType[] {DType.COMPLEX128, DType.COMPLEX64}) {
      Strided signal = Strided.empty(type, n);
      signal.real().copyFrom(NdArray.of(re, n));
      signal.imag().copyFrom(NdArray.of(im, n));
      for (int lines : new int[] {1, 3}) {
        Strided x = signal.broadcastTo(lines, n);
        assertClose(ofComplex, x, Kind.FORWARD);
        assertClose(ofComplex, x, Kind.INVERSE);
        assertClose(ofReal, x.real(), Kind.FORWARD);
        assertClose(ofReal, x.real(), Kind.INVERSE);
        assertClose(ofReal, x.real(), Kind.FROM_REAL);
        assertClose(ofSymmetric, x, Kind.TO_REAL);
      }
    }
  }

  /** An inverse's element -k is the forward transform's element k, over n. */
  private static void assertClose(double[][] forward, Strided x, Kind kind) {
    int n = forward.length;
    Strided result = LocalFft.transform(x, new int[] {1}, kind, n).select(0, -1);
    assertEquals(kind.resultExtent(n), result.size());
    assertEquals(x.dtype().realType(), result.dtype().realType());
    double[] re = result.real().toDoubleArray();
    double[] im = kind == Kind.TO_REAL ? new double[n] : result.imag().toDoubleArray();
    boolean inverse = kind.complex() == Kind.INVERSE;
    double error = 0;
    double norm = 0;
    for (int k = 0; k < n; k++) {
      if (forward[k] != null) {
        int at = inverse ? (n - k) % n : k;
        double errorRe = Math.fma(re[at], inverse ? n : 1, -forward[k][0]);
        double errorIm = Math.fma(im[at], inverse ? n : 1, -forward[k][1]);
        error += errorRe * errorRe + errorIm * errorIm;
        norm += forward[k][0] * forward[k][0] + forward[k][1] * forward[k][1];
      }
    }
    double relative = Math.sqrt(error / norm);
    assertTrue(
        relative <= (x.dtype().realType() == DType.FLOAT32 ? SINGLE_ERROR : DOUBLE_ERROR),
        () -> kind + " of " + x + " errs by " + relative);
  }
}
