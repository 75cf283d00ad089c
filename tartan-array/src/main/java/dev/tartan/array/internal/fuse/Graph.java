package dev.tartan.array.internal.fuse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A program's values within a space: along which axes each varies, and which lie in memory. */
final class Graph {
  final Space space;
  final List<Step> steps;

  /** The values that are read, not computed: inputs, constants and results of earlier passes. */
  final Map<Integer, View> stored = new HashMap<>();

  /** For each value, the axes along which it varies. */
  final long[] varies;

  Graph(Space space, List<Step> steps) {
    this.space = space;
    this.steps = new ArrayList<>(steps);
    varies = new long[steps.size()];
    for (int value = 0; value < varies.length; value++) {
      Step step = steps.get(value);
      if (step.action() instanceof Step.Input(int number)) {
        stored.put(value, space.views.get(number));
        varies[value] = space.views.get(number).axes;
      }
      for (int operand : step.operands()) {
        varies[value] |= varies[operand] & ~foldedBy(value);
      }
    }
  }

  /** Returns the axes that a value's own step folds. */
  long foldedBy(int value) {
    return steps.get(value).action() instanceof Step.Fold fold ? space.setOf(fold.axes()) : 0;
  }

  /** Returns, in order, the values that must be read or computed to get some others. */
  List<Integer> neededFor(List<Integer> results) {
    boolean[] needed = new boolean[steps.size()];
    for (int result : results) {
      needed[result] = true;
    }
    List<Integer> values = new ArrayList<>();
    for (int value = needed.length - 1; value >= 0; value--) {
      if (needed[value]) {
        values.add(value);
        if (!stored.containsKey(value)) {
          steps.get(value).operands().forEach(operand -> needed[operand] = true);
        }
      }
    }
    return values.reversed();
  }
}
