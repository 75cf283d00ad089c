package dev.tartan.array.internal.copy;

import dev.tartan.array.internal.copy.Axis.Role;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A block size for each axis of a loop nest: the part of it that is worked on at one time. */
public final class Box {
  private static final Role[] ROLES = Role.values();

  /** Block sizes are kept to multiples of this, so that blocks start on whole vectors. */
  private static final int GRANULE = 16;

  /**
   * Equal boxes that cover part of a nest.
   *
   * @param inner the loops within a box, one for each axis of the nest, in its order
   * @param outer the loops from box to box
   * @param origin the offsets of the first box; its extent means nothing
   * @param revisitsOutput whether an earlier piece covered the same elements of {@code c}
   */
  public record Piece(List<Axis> inner, List<Axis> outer, Axis origin, boolean revisitsOutput) {}

  private final List<Axis> axes;
  private final long[] sizes;

  /** Starts with a single point. */
  public Box(List<Axis> axes) {
    this.axes = axes;
    sizes = new long[axes.size()];
    Arrays.fill(sizes, 1);
  }

  /** The block size along one axis. */
  public long size(int axis) {
    return sizes[axis];
  }

  /** The number of points in a whole box. */
  public long count() {
    long count = 1;
    for (long size : sizes) {
      count *= size;
    }
    return count;
  }

  /** Sets one block size to about {@code size}, such that the blocks come out nearly equal. */
  public Box set(int axis, long size) {
    long extent = axes.get(axis).extent();
    long even = Math.ceilDiv(extent, Math.ceilDiv(extent, size));
    long rounded = size < GRANULE ? even : Math.ceilDiv(even, GRANULE) * GRANULE;
    sizes[axis] = Math.min(extent, rounded);
    return this;
  }

  /**
   * Grows the box to about {@code budget} points, keeping each array's accesses as close together
   * as possible: every step widens the box where it covers the shortest stretch of some array.
   *
   * @param weights how much long stretches matter in each array, in the order of {@link Role}
   */
  public Box grow(long budget, double... weights) {
    if (Nests.count(axes) <= budget) {
      for (int i = 0; i < sizes.length; i++) {
        sizes[i] = axes.get(i).extent();
      }
      return this;
    }
    for (long count = count(); count < budget; count = count()) {
      int axis = narrowest(weights);
      long size = sizes[axis];
      long allowed = budget / (count / size);
      if (allowed <= size) {
        break;
      }
      sizes[axis] = Math.min(axes.get(axis).extent(), Math.min(2 * size, allowed));
    }
    for (int i = 0; i < sizes.length; i++) {
      set(i, sizes[i]);
    }
    return this;
  }

  private int narrowest(double[] weights) {
    int narrowest = -1;
    double shortest = Double.POSITIVE_INFINITY;
    for (int i = 0; i < sizes.length; i++) {
      Axis axis = axes.get(i);
      if (sizes[i] == axis.extent()) {
        continue;
      }
      for (int role = 0; role < ROLES.length; role++) {
        double stretch = (double) Axis.distance(axis.stride(ROLES[role])) * (double) sizes[i];
        if (narrowest < 0 || stretch / weights[role] < shortest) {
          narrowest = i;
          shortest = stretch / weights[role];
        }
      }
    }
    return narrowest;
  }

  /** Covers the nest: whole boxes first, then what is left over along each axis. */
  public List<Piece> pieces() {
    List<Piece> pieces = new ArrayList<>(1);
    int ragged = 0;
    for (int i = 0; i < sizes.length; i++) {
      ragged += axes.get(i).extent() % sizes[i] == 0 ? 0 : 1;
    }
    for (int leftovers = 0; leftovers < 1 << ragged; leftovers++) {
      pieces.add(piece(leftovers));
    }
    return pieces;
  }

  /**
   * Each bit of {@code leftovers} picks the remainder of one axis that its block does not divide.
   */
  private Piece piece(int leftovers) {
    List<Axis> inner = new ArrayList<>(sizes.length);
    List<Axis> outer = new ArrayList<>(sizes.length);
    long a = 0;
    long b = 0;
    long c = 0;
    boolean revisitsOutput = false;
    int bit = 1;
    for (int i = 0; i < sizes.length; i++) {
      Axis axis = axes.get(i);
      long rest = axis.extent() % sizes[i];
      if (rest != 0 && (leftovers & bit) != 0) {
        inner.add(axis.withExtent(rest));
        a += (axis.extent() - rest) * axis.a();
        b += (axis.extent() - rest) * axis.b();
        c += (axis.extent() - rest) * axis.c();
        revisitsOutput |= axis.c() == 0;
      } else {
        inner.add(axis.withExtent(sizes[i]));
        if (axis.extent() >= 2 * sizes[i]) {
          outer.add(axis.overBlocks(sizes[i]));
        }
      }
      bit <<= rest == 0 ? 0 : 1;
    }
    return new Piece(inner, outer, new Axis(1, a, b, c), revisitsOutput);
  }
}
