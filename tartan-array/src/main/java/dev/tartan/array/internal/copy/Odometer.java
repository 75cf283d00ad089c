package dev.tartan.array.internal.copy;

import java.util.List;

/** Walks a loop nest, keeping the byte offset of the current point in each of three arrays. */
public final class Odometer {
  private final Axis[] axes;
  private final long[] position;
  private long a;
  private long b;
  private long c;

  /** Starts at the point that comes {@code start} steps into the nest. */
  public Odometer(List<Axis> nest, long start) {
    axes = nest.toArray(new Axis[0]);
    position = new long[axes.length];
    long rest = start;
    for (int i = 0; rest > 0 && i < axes.length; i++) {
      move(i, rest % axes[i].extent());
      rest /= axes[i].extent();
    }
  }

  /** Moves to the next point, or returns false and starts again if this was the last. */
  public boolean advance() {
    for (int i = 0; i < axes.length; i++) {
      if (position[i] + 1 < axes[i].extent()) {
        move(i, 1);
        return true;
      }
      move(i, -position[i]);
    }
    return false;
  }

  private void move(int index, long steps) {
    Axis axis = axes[index];
    position[index] += steps;
    a += steps * axis.a();
    b += steps * axis.b();
    c += steps * axis.c();
  }

  /** Whether an earlier point had the same offset in {@code c}, so that a sum is under way. */
  public boolean revisitsOutput() {
    for (int i = 0; i < axes.length; i++) {
      if (position[i] != 0 && axes[i].c() == 0) {
        return true;
      }
    }
    return false;
  }

  /** The current offset in the first input. */
  public long a() {
    return a;
  }

  /** The current offset in the second input. */
  public long b() {
    return b;
  }

  /** The current offset in the output. */
  public long c() {
    return c;
  }
}
