package dev.tartan.array.internal.fft;

/** The forward complex transform of one length, for lines in {@link Lanes}. It is immutable. */
sealed interface LanePlan permits MixedRadix, Chirp {
  /**
   * A prime factor p takes work in proportion to p. Once those beyond 5 add up to this, a
   * convolution is quicker, and as accurate.
   */
  int DEAREST_FACTORS = 120;

  static LanePlan of(int length) {
    return Plans.kept(LanePlan.class, length, LanePlan::create);
  }

  private static LanePlan create(int length) {
    int cost = 0;
    for (int radix : MixedRadix.radices(length)) {
      cost += radix > 5 ? radix : 0;
    }
    return cost <= DEAREST_FACTORS ? new MixedRadix(length) : new Chirp(length);
  }

  /** Returns how many slots {@link #run} uses. */
  int workspace();

  /** Returns where {@link #run} leaves each frequency. */
  int[] slots();

  /** Transforms the signals in the first slots. */
  void run(double[] data);
}
