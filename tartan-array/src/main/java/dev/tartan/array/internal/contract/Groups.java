package dev.tartan.array.internal.contract;

import dev.tartan.array.internal.copy.Axis;
import java.util.ArrayList;
import java.util.List;

/**
 * A job's axes, sorted by the part that they play in a batch of matrix products.
 *
 * @param m the output's rows, which move in {@code a} alone
 * @param n the output's columns, which do not move in {@code a}
 * @param k the summed axes
 */
record Groups(List<Axis> batch, List<Axis> m, List<Axis> n, List<Axis> k) {
  static Groups of(List<Axis> axes) {
    Groups groups =
        new Groups(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (Axis axis : axes) {
      groups.groupOf(axis).add(axis);
    }
    return groups;
  }

  private List<Axis> groupOf(Axis axis) {
    if (axis.c() == 0) {
      return k;
    }
    return axis.a() == 0 ? n : axis.b() == 0 ? m : batch;
  }
}
