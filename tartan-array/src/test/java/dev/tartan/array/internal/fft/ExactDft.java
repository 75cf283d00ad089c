package dev.tartan.array.internal.fft;

import java.math.BigDecimal;
import java.math.MathContext;

/** The transform's definition, summed with twice a double's digits. */
final class ExactDft {
  private static final MathContext DIGITS = new MathContext(45);
  private static final BigDecimal TURN =
      new BigDecimal("6.283185307179586476925286766559005768394338798750");

  private final int n;

  /** The parts of exp(-2πik/n), each as a double and what that leaves over. */
  private final double[][] cos;

  private final double[][] sin;

  ExactDft(int n) {
    this.n = n;
    cos = new double[2][n];
    sin = new double[2][n];
    BigDecimal angle = TURN.divide(BigDecimal.valueOf(-n), DIGITS);
    BigDecimal[] series = {BigDecimal.ZERO, BigDecimal.ZERO};
    BigDecimal term = BigDecimal.ONE;
    for (int i = 0; Math.abs(term.doubleValue()) > 1e-40; i++) {
      series[i % 2] = series[i % 2].add(i % 4 < 2 ? term : term.negate(), DIGITS);
      term = term.multiply(angle).divide(BigDecimal.valueOf(i + 1L), DIGITS);
    }
    double[] c = split(series[0]);
    double[] s = split(series[1]);
    cos[0][0] = 1;
    for (int k = 1; k < n; k++) {
      Sum re = new Sum();
      Sum im = new Sum();
      for (int part = 0; part < 2; part++) {
        re.add(c[part], cos, k - 1);
        re.add(-s[part], sin, k - 1);
        im.add(c[part], sin, k - 1);
        im.add(s[part], cos, k - 1);
      }
      re.into(cos, k);
      im.into(sin, k);
    }
  }

  private static double[] split(BigDecimal value) {
    double high = value.doubleValue();
    return new double[] {high, value.subtract(new BigDecimal(high)).doubleValue()};
  }

  /** Returns the real and the imaginary part of one frequency. */
  double[] at(int k, double[] re, double[] im) {
    Sum sumRe = new Sum();
    Sum sumIm = new Sum();
    for (int j = 0, root = 0; j < n; j++, root += root + k < n ? k : k - n) {
      sumRe.add(re[j], cos, root);
      sumRe.add(-im[j], sin, root);
      sumIm.add(re[j], sin, root);
      sumIm.add(im[j], cos, root);
    }
    return new double[] {sumRe.high + sumRe.low, sumIm.high + sumIm.low};
  }

  private static final class Sum {
    double high;
    double low;

    void add(double x, double[][] table, int at) {
      double product = x * table[0][at];
      double sum = high + product;
      double taken = sum - high;
      low += (high - (sum - taken)) + (product - taken);
      low += Math.fma(x, table[0][at], -product) + x * table[1][at];
      high = sum;
    }

    void into(double[][] table, int at) {
      table[0][at] = high + low;
      table[1][at] = low - (table[0][at] - high);
    }
  }
}
