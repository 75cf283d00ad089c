package dev.tartan.array.internal.fft;

/** The roots of unity exp(-2πik/n). Tables hold each as a real and an imaginary part in turn. */
final class Roots {
  private final int shift;
  private final double[] coarse;

  /** The first few roots less 1, which keeps their rounding far below that of the result. */
  private final double[] fine;

  /** Prepares to give any root for a few multiplications, from tables of about √n. */
  Roots(long n) {
    shift = (Long.SIZE - Long.numberOfLeadingZeros(n) - 1) / 2;
    coarse = new double[2 * (int) ((n >> shift) + 1)];
    fine = new double[2 << shift];
    for (int i = 0; i < coarse.length / 2; i++) {
      compute((long) i << shift, n, coarse, 2 * i);
    }
    for (int i = 0; i < fine.length / 2; i++) {
      double half = Math.PI * i / (double) n;
      fine[2 * i] = -2 * Math.sin(half) * Math.sin(half);
      fine[2 * i + 1] = -Math.sin(2 * half);
    }
  }

  /** Writes root k, from 0 to n. */
  void lookUp(long k, double[] table, int at) {
    int c = 2 * (int) (k >> shift);
    int f = 2 * (int) (k & ((1 << shift) - 1));
    table[at] = coarse[c] + (coarse[c] * fine[f] - coarse[c + 1] * fine[f + 1]);
    table[at + 1] = coarse[c + 1] + (coarse[c] * fine[f + 1] + coarse[c + 1] * fine[f]);
  }

  /** Writes root k. Whole quarter turns come off exactly, before any angle is rounded. */
  static void compute(long k, long n, double[] table, int at) {
    long quarters = (4 * k + n / 2) / n;
    double angle = Math.PI / 2 * ((double) (4 * k - quarters * n) / (double) n);
    double re = Math.cos(angle);
    double im = -Math.sin(angle);
    for (long turn = 0; turn < quarters % 4; turn++) {
      double turned = im;
      im = -re;
      re = turned;
    }
    table[at] = re;
    table[at + 1] = im;
  }
}
