package dev.tartan.array.internal.fuse;

import dev.tartan.array.DType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * A loop's index space in its simplest form: without axes of extent 1, with axes merged where no
 * array and no fold tells them apart, and with those last whose elements lie nearest. Two axes of
 * extent 1 come first, so that any tile has rows and columns. Sets of axes are the bits of a long.
 */
final class Space {
  static final int NO_ROWS = 0;
  static final int NO_COLUMNS = 1;

  final long[] extents;

  /** The inputs, then the outputs. */
  final List<View> views = new ArrayList<>();

  private final List<Axis> axes = new ArrayList<>();

  /** An axis, with the number that the innermost of its parts has in the program. */
  private static final class Axis {
    final int original;
    final long[] steps;
    final long[] firsts;
    long extent;

    Axis(int original, long extent, int arrays) {
      this.original = original;
      this.extent = extent;
      steps = new long[arrays];
      firsts = new long[arrays];
    }

    double distance() {
      double sum = 0;
      for (long step : steps) {
        sum += Math.abs((double) step);
      }
      return sum;
    }
  }

  Space(LoopProgram program, long[] shape, List<Access> inputs, List<Access> outputs) {
    if (inputs.size() != program.inputs().size() || outputs.size() != program.results.size()) {
      throw new IllegalArgumentException("each input and each output needs one access");
    }
    List<DType> types = new ArrayList<>(program.inputs());
    types.addAll(program.outputs());
    List<Access> accesses = new ArrayList<>(inputs);
    accesses.addAll(outputs);
    collect(shape, types, accesses, inputs.size());
    axes.sort(Comparator.comparingDouble(Axis::distance).reversed());
    merge(foldedAxes(program, shape.length));
    axes.addFirst(new Axis(-1, 1, types.size()));
    axes.addFirst(new Axis(-1, 1, types.size()));
    extents = new long[axes.size()];
    for (int array = 0; array < types.size(); array++) {
      long[] steps = new long[extents.length];
      long[] firsts = new long[extents.length];
      for (int axis = 0; axis < extents.length; axis++) {
        extents[axis] = axes.get(axis).extent;
        steps[axis] = axes.get(axis).steps[array];
        firsts[axis] = axes.get(axis).firsts[array];
      }
      views.add(new View(array, 0, types.get(array), steps, firsts));
    }
  }

  private Space(Space whole, int dropped) {
    views.addAll(whole.views);
    axes.addAll(whole.axes);
    axes.set(dropped, new Axis(-1, 1, 0));
    extents = whole.extents.clone();
    extents[dropped] = 1;
  }

  /** Returns the space in which an axis has shrunk to extent 1. */
  Space without(int axis) {
    return new Space(this, axis);
  }

  static boolean has(long set, int axis) {
    return ((set >>> axis) & 1) != 0;
  }

  /** Returns the set of all axes whose extent is not 1. */
  long all() {
    long set = 0;
    for (int axis = 0; axis < extents.length; axis++) {
      set |= extents[axis] == 1 ? 0 : 1L << axis;
    }
    return set;
  }

  /** Returns the set that some of the program's axes have become. */
  long setOf(List<Integer> originals) {
    long set = 0;
    for (int axis = 0; axis < extents.length; axis++) {
      set |= originals.contains(axes.get(axis).original) ? 1L << axis : 0;
    }
    return set;
  }

  long size(long set) {
    long size = 1;
    for (int axis = 0; axis < extents.length; axis++) {
      size = has(set, axis) ? Math.multiplyExact(size, extents[axis]) : size;
    }
    return size;
  }

  /** Lays out a new array over a set of axes in their order, except that one is innermost. */
  View packed(int array, DType type, long set, int innermost) {
    long[] steps = new long[extents.length];
    long step = type.byteSize();
    if (has(set, innermost)) {
      steps[innermost] = step;
      step *= extents[innermost];
    }
    for (int axis = extents.length - 1; axis >= 0; axis--) {
      if (has(set, axis) && axis != innermost) {
        steps[axis] = step;
        step *= extents[axis];
      }
    }
    return new View(array, 0, type, steps, new long[extents.length]);
  }

  private void collect(long[] shape, List<DType> types, List<Access> accesses, int inputs) {
    for (int axis = 0; axis < shape.length; axis++) {
      if (shape[axis] != 1) {
        axes.add(new Axis(axis, shape[axis], types.size()));
      }
    }
    for (int array = 0; array < types.size(); array++) {
      long[] strides = accesses.get(array).strides();
      long[] shifts = accesses.get(array).shifts();
      if (strides.length != shape.length) {
        throw new IllegalArgumentException("an access needs a stride for each axis of the loop");
      }
      for (Axis axis : axes) {
        axis.steps[array] = strides[axis.original] * types.get(array).byteSize();
        if (axis.steps[array] != 0 && axis.extent > 0) {
          axis.firsts[array] = Math.floorMod(-shifts[axis.original], axis.extent);
        }
        if (array >= inputs && axis.firsts[array] != 0) {
          throw new IllegalArgumentException("an output cannot be shifted");
        }
      }
    }
  }

  private static List<List<Integer>> foldedAxes(LoopProgram program, int ndim) {
    List<List<Integer>> sets = new ArrayList<>();
    for (Step step : program.steps) {
      if (step.action() instanceof Step.Fold(_, List<Integer> axes) && !axes.isEmpty()) {
        if (axes.getFirst() < 0 || axes.getLast() >= ndim) {
          throw new IllegalArgumentException("a loop of " + ndim + " axes cannot fold " + axes);
        }
        sets.add(axes);
      }
    }
    return sets;
  }

  private void merge(List<List<Integer>> folds) {
    for (int i = axes.size() - 2; i >= 0; i--) {
      Axis outer = axes.get(i);
      Axis inner = axes.get(i + 1);
      if (continues(inner, outer, folds)) {
        for (int array = 0; array < inner.firsts.length; array++) {
          inner.firsts[array] = outer.firsts[array] * inner.extent;
        }
        inner.extent = Math.multiplyExact(inner.extent, outer.extent);
        axes.remove(i);
      }
    }
  }

  private static boolean continues(Axis inner, Axis outer, List<List<Integer>> folds) {
    boolean alike = inner.extent > 0 && outer.extent > 0;
    for (List<Integer> fold : folds) {
      alike &= fold.contains(inner.original) == fold.contains(outer.original);
    }
    for (int array = 0; array < inner.steps.length; array++) {
      alike &= outer.steps[array] == inner.steps[array] * inner.extent && inner.firsts[array] == 0;
    }
    return alike;
  }
}
