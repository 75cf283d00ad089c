package dev.tartan.array.internal.sparse;

import java.util.Arrays;

/** Short lists of axis numbers or labels, treated as ordered sets. */
public final class AxisLists {
  private AxisLists() {}

  /** The numbers from {@code from} up to {@code to}. */
  public static int[] range(int from, int to) {
    int[] range = new int[to - from];
    Arrays.setAll(range, i -> from + i);
    return range;
  }

  /** Whether the list is 0, 1, 2 and so on. */
  public static boolean isLeading(int[] axes) {
    return Arrays.equals(axes, range(0, axes.length));
  }

  /** The first position of {@code member} in the list, or -1. */
  public static int indexOf(int[] list, int member) {
    for (int i = 0; i < list.length; i++) {
      if (list[i] == member) {
        return i;
      }
    }
    return -1;
  }

  /** The position in {@code list} of each of {@code members}. */
  public static int[] positions(int[] list, int[] members) {
    int[] positions = new int[members.length];
    Arrays.setAll(positions, i -> indexOf(list, members[i]));
    return positions;
  }

  /** The members of {@code list} that are in {@code other}. */
  public static int[] common(int[] list, int[] other) {
    return filter(list, other, true);
  }

  /** The members of {@code list} that are not in {@code other}. */
  public static int[] without(int[] list, int[] other) {
    return filter(list, other, false);
  }

  /** The members of all the lists, each where it first appears. */
  public static int[] union(int[]... lists) {
    int[] union = new int[0];
    for (int[] list : lists) {
      for (int member : list) {
        if (indexOf(union, member) < 0) {
          union = Arrays.copyOf(union, union.length + 1);
          union[union.length - 1] = member;
        }
      }
    }
    return union;
  }

  /** Whether every one of {@code members} is in {@code list}. */
  public static boolean containsAll(int[] list, int[] members) {
    return without(members, list).length == 0;
  }

  /** The extents of the chosen axes. */
  public static long[] extents(long[] shape, int[] axes) {
    long[] extents = new long[axes.length];
    Arrays.setAll(extents, i -> shape[axes[i]]);
    return extents;
  }

  /** The extents of one shape, then those of another. */
  public static long[] join(long[] first, long[] second) {
    long[] joined = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, joined, first.length, second.length);
    return joined;
  }

  /** The product of extents, or {@code Long.MAX_VALUE} if it is larger. */
  public static long product(long... extents) {
    long product = 1;
    for (long extent : extents) {
      boolean overflows = extent != 0 && product > Long.MAX_VALUE / extent;
      product = overflows ? Long.MAX_VALUE : product * extent;
    }
    return product;
  }

  private static int[] filter(int[] list, int[] other, boolean present) {
    int[] kept = new int[list.length];
    int count = 0;
    for (int member : list) {
      if ((indexOf(other, member) >= 0) == present) {
        kept[count++] = member;
      }
    }
    return Arrays.copyOf(kept, count);
  }
}
