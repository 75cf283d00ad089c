package dev.tartan.layout.internal.tiles;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Numbers the tiles of some partitioned axes in row-major order. */
public record TileGrid(List<Segments> axes) {
  public TileGrid {
    axes = List.copyOf(axes);
    double tiles = 1;
    for (Segments axis : axes) {
      tiles *= axis.count();
    }
    if (tiles >= 0x1p62) {
      throw new IllegalArgumentException(
          "the axes are cut into over 2^62 tiles; use larger blocks");
    }
  }

  /** Visits all tuples below some limits, in row-major order. The array is reused. */
  public static void forEach(int[] limits, Consumer<int[]> visitor) {
    if (Arrays.stream(limits).anyMatch(limit -> limit == 0)) {
      return;
    }
    int[] at = new int[limits.length];
    int axis;
    do {
      visitor.accept(at);
      for (axis = at.length - 1; axis >= 0 && ++at[axis] == limits[axis]; axis--) {
        at[axis] = 0;
      }
    } while (axis >= 0);
  }

  /** Visits the coordinates of every tile. The array is reused. */
  public void forEach(Consumer<int[]> visitor) {
    forEach(axes.stream().mapToInt(Segments::count).toArray(), visitor);
  }

  public long count() {
    return axes.stream().mapToLong(Segments::count).reduce(1, (a, b) -> a * b);
  }

  public long key(int[] coordinates) {
    long key = 0;
    for (int axis = 0; axis < coordinates.length; axis++) {
      key = key * axes.get(axis).count() + coordinates[axis];
    }
    return key;
  }

  public int[] coordinates(long key) {
    int[] coordinates = new int[axes.size()];
    long rest = key;
    for (int axis = coordinates.length - 1; axis >= 0; axis--) {
      coordinates[axis] = (int) (rest % axes.get(axis).count());
      rest /= axes.get(axis).count();
    }
    return coordinates;
  }

  public long[] shape(int[] coordinates) {
    long[] shape = new long[coordinates.length];
    for (int axis = 0; axis < shape.length; axis++) {
      shape[axis] = axes.get(axis).size(coordinates[axis]);
    }
    return shape;
  }

  public long size(int[] coordinates) {
    long size = 1;
    for (int axis = 0; axis < coordinates.length; axis++) {
      size = Math.multiplyExact(size, axes.get(axis).size(coordinates[axis]));
    }
    return size;
  }
}
