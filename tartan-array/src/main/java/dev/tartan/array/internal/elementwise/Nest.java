package dev.tartan.array.internal.elementwise;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Nested loops that walk several arrays together, the innermost last. There is always at least one.
 * The innermost loop is cut into chunks, and the chunks of the whole nest are numbered.
 */
public final class Nest {
  /** One loop, with each array's step along it. */
  @SuppressWarnings("ArrayRecordComponent") // Private, and never compared.
  private record Axis(long extent, long[] steps) {
    /** A step of 0 says nothing about where an array's neighbours lie, so it counts as far. */
    long distance(int array) {
      return steps[array] == 0 ? Long.MAX_VALUE : Math.abs(steps[array]);
    }

    boolean continues(Axis inner) {
      for (int array = 0; array < steps.length; array++) {
        if (steps[array] != inner.steps[array] * inner.extent) {
          return false;
        }
      }
      return true;
    }
  }

  private final Axis[] axes;
  private final Axis inner;
  private final int chunk;
  private final long chunksPerRun;

  private Nest(List<Axis> axes, int arrays, long chunk) {
    this.axes =
        axes.isEmpty() ? new Axis[] {new Axis(1, new long[arrays])} : axes.toArray(new Axis[0]);
    this.inner = this.axes[this.axes.length - 1];
    this.chunk = (int) Math.min(chunk, inner.extent);
    this.chunksPerRun = Math.ceilDiv(inner.extent, this.chunk);
  }

  /**
   * Orders the chosen axes of a non-empty shape by the steps of one array, and merges those that
   * every array walks evenly.
   *
   * @param steps for each array, its step along each axis
   */
  public static Nest of(long[] shape, long[][] steps, IntPredicate chosen, int leader) {
    List<Axis> axes = new ArrayList<>(shape.length);
    for (int axis = 0; axis < shape.length; axis++) {
      if (shape[axis] != 1 && chosen.test(axis)) {
        long[] along = new long[steps.length];
        for (int array = 0; array < steps.length; array++) {
          along[array] = steps[array][axis];
        }
        axes.add(new Axis(shape[axis], along));
      }
    }
    axes.sort(Comparator.comparingLong(axis -> -axis.distance(leader)));
    for (int i = axes.size() - 1; i > 0; i--) {
      if (axes.get(i - 1).continues(axes.get(i))) {
        Axis merged = axes.remove(i);
        axes.set(i - 1, new Axis(axes.get(i - 1).extent * merged.extent, merged.steps));
      }
    }
    return new Nest(axes, steps.length, 1);
  }

  /** Returns the innermost loop alone. */
  Nest innermost() {
    return new Nest(List.of(inner), inner.steps.length, 1);
  }

  /** Returns the loops around the innermost. */
  Nest outer() {
    return new Nest(List.of(axes).subList(0, axes.length - 1), inner.steps.length, 1);
  }

  /** Moves the loop along which an array's elements lie closest to the inside. */
  Nest withNearestInside(int array) {
    return withInside(Comparator.comparingLong(axis -> axis.distance(array)));
  }

  /** Moves the longest loop to the inside. */
  public Nest withLongestInside() {
    return withInside(Comparator.comparingLong(axis -> -axis.extent));
  }

  private Nest withInside(Comparator<Axis> least) {
    int best = axes.length - 1;
    for (int i = 0; i < axes.length; i++) {
      best = least.compare(axes[i], axes[best]) < 0 ? i : best;
    }
    List<Axis> moved = new ArrayList<>(List.of(axes));
    moved.add(moved.remove(best));
    return new Nest(moved, inner.steps.length, 1);
  }

  /** Cuts the innermost loop into chunks of at most this length. */
  public Nest inChunksOf(long length) {
    return new Nest(List.of(axes), inner.steps.length, Math.max(1, length));
  }

  /** Returns the length of the innermost loop. */
  public long extent() {
    return inner.extent;
  }

  /** Returns an array's step along the innermost loop. */
  public long step(int array) {
    return inner.steps[array];
  }

  /** Returns how far apart an array's elements lie along the innermost loop; far if it repeats. */
  public long distance(int array) {
    return inner.distance(array);
  }

  /** Returns the length of a full chunk. */
  public int chunk() {
    return chunk;
  }

  public long chunks() {
    long count = chunksPerRun;
    for (int i = 0; i < axes.length - 1; i++) {
      count *= axes[i].extent;
    }
    return count;
  }

  /** Stores where a chunk starts in each array, and returns its length. */
  int locate(long number, long[] offsets) {
    long rest = chunksPerRun == 1 ? number : number / chunksPerRun;
    long start = (number - rest * chunksPerRun) * chunk;
    for (int array = 0; array < offsets.length; array++) {
      offsets[array] = start * inner.steps[array];
    }
    for (int i = axes.length - 2; i >= 0; i--) {
      long index = i == 0 ? rest : rest % axes[i].extent;
      rest = i == 0 ? 0 : rest / axes[i].extent;
      for (int array = 0; array < offsets.length; array++) {
        offsets[array] += index * axes[i].steps[array];
      }
    }
    return (int) Math.min(chunk, inner.extent - start);
  }

  public int arrays() {
    return inner.steps.length;
  }
}
