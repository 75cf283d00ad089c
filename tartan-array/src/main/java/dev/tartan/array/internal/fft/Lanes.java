package dev.tartan.array.internal.fft;

import org.jspecify.annotations.Nullable;

/**
 * The form in which eight lines are transformed together: an array of doubles with a slot for each
 * element, which holds eight real parts and then eight imaginary ones. Every step of a transform
 * then does the same to all lanes of a vector, whatever the length.
 */
public final class Lanes {
  public static final int COUNT = 8;

  /** The doubles of one slot. */
  public static final int SLOT = 2 * COUNT;

  /** A thread keeps a workspace of up to this many doubles. */
  private static final int KEPT = 1 << 19;

  private static final ThreadLocal<double @Nullable []> WORKSPACE = new ThreadLocal<>();

  private Lanes() {}

  /** Returns this thread's array of at least so many slots, with arbitrary contents. */
  static double[] workspace(int slots) {
    double[] data = WORKSPACE.get();
    if (data == null || data.length < slots * SLOT) {
      data = new double[slots * SLOT];
      if (data.length <= KEPT) {
        WORKSPACE.set(data);
      }
    }
    return data;
  }

  /** Returns where the first slots start. */
  static int[] inOrder(int count) {
    int[] slots = new int[count];
    for (int i = 0; i < count; i++) {
      slots[i] = i * SLOT;
    }
    return slots;
  }
}
