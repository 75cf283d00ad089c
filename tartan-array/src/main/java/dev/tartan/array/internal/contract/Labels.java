package dev.tartan.array.internal.contract;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import java.util.ArrayList;
import java.util.List;

/** Turns labelled arrays into a loop nest with one axis for each label. */
final class Labels {
  private final int[] seen;
  private final List<Axis> axes;

  private Labels(int most) {
    seen = new int[most];
    axes = new ArrayList<>(most);
  }

  static List<Axis> axes(
      Strided a, int[] aLabels, Strided b, int[] bLabels, Strided out, int[] outLabels) {
    Labels labels = new Labels(aLabels.length + bLabels.length + outLabels.length);
    labels.add(Role.C, out, outLabels);
    int outputAxes = labels.axes.size();
    labels.add(Role.A, a, aLabels);
    labels.add(Role.B, b, bLabels);
    for (int axis = 0; axis < outLabels.length; axis++) {
      int index = labels.indexOf(outLabels[axis], outputAxes);
      requireEqual(outLabels[axis], out.extent(axis), labels.axes.get(index).extent());
    }
    return labels.axes;
  }

  private void add(Role role, Strided array, int[] labels) {
    if (labels.length != array.ndim()) {
      throw new IllegalArgumentException(labels.length + " labels for the axes of " + array);
    }
    for (int axis = labels.length - 1; axis >= 0; axis--) {
      int index = indexOf(labels[axis], axes.size());
      if (index == axes.size()) {
        seen[index] = labels[axis];
        axes.add(new Axis(1, 0, 0, 0));
      }
      long extent = array.extent(axis);
      Axis known = axes.get(index);
      if (extent != 1) {
        requireEqual(labels[axis], known.extent() == 1 ? extent : known.extent(), extent);
        // A repeated label steps along all of its axes at once.
        long stride = known.stride(role) + array.stride(axis) * array.dtype().byteSize();
        axes.set(index, known.withExtent(extent).withStride(role, stride));
      }
    }
  }

  private int indexOf(int label, int count) {
    int index = 0;
    while (index < count && seen[index] != label) {
      index++;
    }
    return index;
  }

  private static void requireEqual(int label, long first, long second) {
    if (first != second) {
      throw new IllegalArgumentException(
          "label " + label + " has the extents " + first + " and " + second);
    }
  }
}
