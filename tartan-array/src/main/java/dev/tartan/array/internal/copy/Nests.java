package dev.tartan.array.internal.copy;

import dev.tartan.array.internal.copy.Axis.Role;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Functions of a loop nest, which is a list of axes with the innermost first. */
public final class Nests {
  private Nests() {}

  /** The number of points that the nest visits, or Long.MAX_VALUE if there are more. */
  public static long count(List<Axis> axes) {
    double estimate = 1;
    long count = 1;
    for (Axis axis : axes) {
      estimate *= (double) axis.extent();
      count *= axis.extent();
    }
    return estimate > 0x1p62 ? Long.MAX_VALUE : count;
  }

  /** The number of distinct elements that the nest visits in one array. */
  public static long elements(List<Axis> axes, Role role) {
    long count = 1;
    for (Axis axis : axes) {
      count *= axis.stride(role) == 0 ? 1 : axis.extent();
    }
    return count;
  }

  /** The same points in the fewest axes: single steps are dropped, and adjoining loops joined. */
  public static List<Axis> merged(List<Axis> axes) {
    List<Axis> merged = new ArrayList<>(axes.size());
    for (Axis axis : axes) {
      if (axis.extent() != 1) {
        merged.add(absorbNeighbours(axis, merged));
      }
    }
    return merged;
  }

  private static Axis absorbNeighbours(Axis axis, List<Axis> others) {
    for (int i = 0; i < others.size(); i++) {
      Axis other = others.get(i);
      if (axis.continuesInto(other) || other.continuesInto(axis)) {
        others.remove(i);
        Axis inner = axis.continuesInto(other) ? axis : other;
        return absorbNeighbours(inner.withExtent(axis.extent() * other.extent()), others);
      }
    }
    return axis;
  }

  /** The axes in the memory order of one array. */
  public static List<Axis> sorted(List<Axis> axes, Role role) {
    List<Axis> sorted = new ArrayList<>(axes);
    sorted.sort(Comparator.comparingLong(axis -> Axis.distance(axis.stride(role))));
    return sorted;
  }

  /** The byte offset in one array of every point, in the order of the nest. */
  public static long[] offsets(List<Axis> axes, Role role) {
    long[] offsets = new long[Math.toIntExact(count(axes))];
    int filled = 1;
    for (Axis axis : axes) {
      long stride = axis.stride(role);
      int end = filled * (int) axis.extent();
      if (filled == 1) {
        for (int i = 1; i < end; i++) {
          offsets[i] = i * stride;
        }
      } else {
        for (int i = filled; i < end; i++) {
          offsets[i] = offsets[i - filled] + stride;
        }
      }
      filled = end;
    }
    return offsets;
  }

  /** The index of the first axis with this stride in one array, or -1. */
  public static int indexOfStride(List<Axis> axes, Role role, long stride) {
    for (int i = 0; i < axes.size(); i++) {
      if (axes.get(i).stride(role) == stride) {
        return i;
      }
    }
    return -1;
  }
}
