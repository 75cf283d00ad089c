package dev.tartan.array.internal.fft;

/**
 * The arithmetic of a transform, on the slots that {@link Lanes} describes. The scalar and the SIMD
 * loops come from one template, and give the same bits. Positions count doubles.
 *
 * <p>The butterflies are one pass of decimation in frequency, in place, over the blocks of radix
 * times {@code m} slots between {@code from} and {@code to}. Entry (k, q - 1) of {@code twiddles}
 * multiplies result q of butterfly k.
 */
public interface LaneLoops {
  void radix2(double[] data, int from, int to, int m, double[] twiddles);

  void radix3(double[] data, int from, int to, int m, double[] twiddles);

  void radix4(double[] data, int from, int to, int m, double[] twiddles);

  void radix5(double[] data, int from, int to, int m, double[] twiddles);

  /** The radix is the number of {@code roots}. As many slots at {@code spare} are overwritten. */
  void oddRadix(
      double[] data, int from, int to, int m, double[] twiddles, double[] roots, int spare);

  /**
   * Turns the transform of a real signal's {@code half} pairs into that of the signal, but for
   * frequency zero. On conjugates it does the reverse. Factor k is root k of the signal's length.
   */
  void untangle(double[] data, int[] slots, int half, double[] factors);

  /**
   * Sets slot k after {@code to} to factor k times the slot {@code slots[k]} after {@code from}.
   */
  void rotate(double[] data, int from, int[] slots, int to, double[] factors);

  /** Multiplies the slot {@code slots[k]} by factor k, and by slot k of {@code laneFactors}. */
  void twist(double[] data, int[] slots, double[] factors, double[] laneFactors);
}
