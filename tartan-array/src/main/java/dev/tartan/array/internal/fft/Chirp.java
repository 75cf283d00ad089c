package dev.tartan.array.internal.fft;

import static dev.tartan.array.internal.fft.Lanes.COUNT;
import static dev.tartan.array.internal.fft.Lanes.SLOT;

import java.util.Arrays;

/** Bluestein's transform: a convolution with exp(πik²/n), at a length with small factors. */
final class Chirp implements LanePlan {
  private final int padded;
  private final MixedRadix inner;
  private final double[] chirp;
  private final double[] filter;
  private final int[] slots;

  /** A second forward transform stands in for the inverse, and leaves element k at -k. */
  private final int[] reversed;

  Chirp(int length) {
    padded = paddedLength(length);
    inner = new MixedRadix(padded);
    slots = Lanes.inOrder(length);
    reversed = new int[length];
    chirp = new double[2 * length];
    double[] data = new double[padded * SLOT];
    for (int k = 0; k < length; k++) {
      int mirror = (padded - k) % padded;
      reversed[k] = inner.slots()[mirror];
      Roots.compute((long) k * k % (2L * length), 2L * length, chirp, 2 * k);
      data[k * SLOT] = data[mirror * SLOT] = chirp[2 * k];
      data[k * SLOT + COUNT] = data[mirror * SLOT + COUNT] = -chirp[2 * k + 1];
    }
    inner.run(data);
    filter = new double[2 * padded];
    for (int k = 0; k < padded; k++) {
      // The spectrum is even, so the mean of each two mirror images has less error than either.
      int at = inner.slots()[k];
      int mirror = inner.slots()[(padded - k) % padded];
      filter[2 * k] = (data[at] + data[mirror]) / (2.0 * padded);
      filter[2 * k + 1] = (data[at + COUNT] + data[mirror + COUNT]) / (2.0 * padded);
    }
  }

  /** Returns a length, mostly of twos, at which the convolution does not wrap round. */
  static int paddedLength(int length) {
    long least = 2L * length - 1;
    long best = Long.MAX_VALUE;
    for (long fives = 1; fives <= 25; fives *= 5) {
      for (long odd = fives; odd <= 27; odd *= 3) {
        long candidate = odd;
        while (candidate < least) {
          candidate *= 2;
        }
        best = Math.min(best, candidate);
      }
    }
    return Math.toIntExact(best);
  }

  @Override
  public int workspace() {
    return 2 * padded;
  }

  @Override
  public int[] slots() {
    return slots;
  }

  @Override
  public void run(double[] data) {
    int second = padded * SLOT;
    LaneLoops loops = Kernel.ROTATE.loops(2 * padded);
    loops.rotate(data, 0, slots, 0, chirp);
    Arrays.fill(data, slots.length * SLOT, second, 0);
    inner.run(data, 0);
    loops.rotate(data, 0, inner.slots(), second, filter);
    inner.run(data, second);
    loops.rotate(data, second, reversed, 0, chirp);
  }
}
