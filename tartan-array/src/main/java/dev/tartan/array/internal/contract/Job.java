package dev.tartan.array.internal.contract;

import dev.tartan.array.DType;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.copy.Nests;
import java.util.ArrayList;
import java.util.List;

/**
 * A contraction without its labels: at every point of a loop nest, c ⊕= a ⊗ b. An axis is summed if
 * it does not move in {@code c}. No axis is empty.
 *
 * @param add whether the sums start from the output's old values, and not from zero
 */
record Job(SemiringOps ring, Operand a, Operand b, Operand c, List<Axis> axes, boolean add) {
  /** Where an array's first element lies. Whoever made the job keeps the array alive. */
  record Operand(DType dtype, long address) {
    static Operand of(Strided array) {
      return new Operand(array.dtype(), array.address());
    }

    Operand plus(long bytes) {
      return new Operand(dtype, address + bytes);
    }
  }

  Job {
    axes = Nests.merged(axes);
  }

  /** The type of the result. */
  DType dtype() {
    return c.dtype();
  }

  Operand operand(Role role) {
    return role == Role.A ? a : role == Role.B ? b : c;
  }

  /** The number of multiplications. */
  long work() {
    return Nests.count(axes);
  }

  long elements(Role role) {
    return Nests.elements(axes, role);
  }

  /** The elements of all three arrays. */
  double traffic() {
    return (double) elements(Role.A) + elements(Role.B) + elements(Role.C);
  }

  /** The size of each array, in the order of {@link Role}: how much its locality matters. */
  double[] weights() {
    return new double[] {
      (double) elements(Role.A), (double) elements(Role.B), (double) elements(Role.C)
    };
  }

  /** The same job with its inputs exchanged. */
  Job swapped() {
    List<Axis> swapped = new ArrayList<>(axes.size());
    for (Axis axis : axes) {
      swapped.add(axis.swapped());
    }
    return new Job(ring, b, a, c, swapped, add);
  }

  /** The steps {@code from} to {@code to} of one axis; earlier steps of a sum must run first. */
  Job slice(int index, long from, long to) {
    Axis axis = axes.get(index);
    List<Axis> sliced = new ArrayList<>(axes);
    sliced.set(index, axis.withExtent(to - from));
    return new Job(
        ring,
        a.plus(from * axis.a()),
        b.plus(from * axis.b()),
        c.plus(from * axis.c()),
        sliced,
        add || (from > 0 && axis.c() == 0));
  }

  /** The same job with one array replaced by another, whose strides are those in {@code nest}. */
  Job with(Role role, Operand operand, List<Axis> nest, boolean adds) {
    return new Job(
        ring,
        role == Role.A ? operand : a,
        role == Role.B ? operand : b,
        role == Role.C ? operand : c,
        nest,
        adds);
  }

  /** The axes, in their order, with strides for a gapless array in place of one array's own. */
  List<Axis> compacted(Role role, int elementBytes) {
    List<Axis> compact = new ArrayList<>(axes);
    boolean[] placed = new boolean[axes.size()];
    long stride = elementBytes;
    for (Axis axis : Nests.sorted(axes, role)) {
      int index = 0;
      while (placed[index] || !axes.get(index).equals(axis)) {
        index++;
      }
      placed[index] = true;
      if (axis.stride(role) != 0) {
        compact.set(index, axis.withStride(role, stride));
        stride *= axis.extent();
      }
    }
    return compact;
  }
}
