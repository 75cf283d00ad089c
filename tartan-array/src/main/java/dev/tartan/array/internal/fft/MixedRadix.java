package dev.tartan.array.internal.fft;

import static dev.tartan.array.internal.fft.Lanes.SLOT;

import java.util.Arrays;

/** Cooley and Tukey's transform, in place, with a pass for each factor of the length. */
final class MixedRadix implements LanePlan {
  /** A block of this many slots stays in the first-level cache through all its passes. */
  private static final int CACHED_SLOTS = 200;

  /** Cuts each block into {@code radix} blocks of {@code m} slots. */
  @SuppressWarnings("ArrayRecordComponent") // Tables, which nothing compares.
  private record Pass(int radix, int m, double[] twiddles, double[] roots) {}

  private final int length;
  private final Pass[] passes;
  private final int[] slots;

  MixedRadix(int length) {
    this.length = length;
    int[] radices = radices(length);
    passes = new Pass[radices.length];
    int[] order = {0};
    for (int i = radices.length - 1; i >= 0; i--) {
      int radix = radices[i];
      int m = order.length;
      passes[i] = new Pass(radix, m, twiddles(radix, m), roots(radix));
      int[] inner = order;
      order = new int[radix * m];
      for (int k = 0; k < order.length; k++) {
        order[k] = k % radix * m * SLOT + inner[k / radix];
      }
    }
    slots = order;
  }

  /** Returns the prime factors, with twos joined into fours, which come last. */
  static int[] radices(int length) {
    int[] radices = new int[Integer.SIZE];
    int count = 0;
    int fours = Integer.numberOfTrailingZeros(length) / 2;
    int rest = length >> (2 * fours);
    for (int factor = 2; rest > 1; factor = factor * factor > rest ? rest : factor + 1) {
      for (; rest % factor == 0; rest /= factor) {
        radices[count++] = factor;
      }
    }
    Arrays.fill(radices, count, count + fours, 4);
    return Arrays.copyOf(radices, count + fours);
  }

  static double[] twiddles(int radix, int m) {
    double[] twiddles = new double[2 * m * (radix - 1)];
    for (int k = 0, at = 0; k < m; k++) {
      for (int q = 1; q < radix; q++, at += 2) {
        Roots.compute((long) k * q, (long) radix * m, twiddles, at);
      }
    }
    return twiddles;
  }

  static double[] roots(int radix) {
    double[] roots = new double[2 * radix];
    for (int k = 0; k < radix; k++) {
      Roots.compute(k, radix, roots, 2 * k);
    }
    return roots;
  }

  @Override
  public int workspace() {
    return length + Math.min(length, DEAREST_FACTORS);
  }

  @Override
  public int[] slots() {
    return slots;
  }

  @Override
  public void run(double[] data) {
    run(data, 0);
  }

  /** Transforms the signals that start at {@code from}. */
  void run(double[] data, int from) {
    block(data, from, length, 0, from + length * SLOT);
  }

  private void block(double[] data, int from, int count, int first, int spare) {
    for (int i = first; i < passes.length; i++) {
      Pass pass = passes[i];
      apply(pass, data, from, count, spare);
      if (count > CACHED_SLOTS) {
        for (int part = 0; part < pass.radix; part++) {
          block(data, from + part * pass.m * SLOT, pass.m, i + 1, spare);
        }
        return;
      }
    }
  }

  private static void apply(Pass pass, double[] data, int from, int count, int spare) {
    int to = from + count * SLOT;
    switch (pass.radix) {
      case 2 -> Kernel.RADIX_2.loops(count).radix2(data, from, to, pass.m, pass.twiddles);
      case 3 -> Kernel.RADIX_3.loops(count).radix3(data, from, to, pass.m, pass.twiddles);
      case 4 -> Kernel.RADIX_4.loops(count).radix4(data, from, to, pass.m, pass.twiddles);
      case 5 -> Kernel.RADIX_5.loops(count).radix5(data, from, to, pass.m, pass.twiddles);
      default ->
          Kernel.ODD_RADIX
              .loops(count * pass.radix / 4)
              .oddRadix(data, from, to, pass.m, pass.twiddles, pass.roots, spare);
    }
  }
}
