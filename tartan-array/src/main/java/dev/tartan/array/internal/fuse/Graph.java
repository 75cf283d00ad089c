package dev.tartan.array.internal.fuse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A program's values within a space: along which axes each varies, and which lie in memory. */
final class Graph {
  final Space space;
  final List<Step> steps;
  final List<Sink> outputs;

  /** The values that are read, not computed: inputs, constants and results of earlier passes. */
  final Map<Integer, View> stored = new HashMap<>();

  /** For each value, the axes along which it varies. */
  final long[] varies;

  Graph(Space space, List<Step> steps, List<View> inputs, List<Sink> outputs) {
    this.outputs = outputs;
    this.space = space;
    this.steps = new ArrayList<>(steps);
    varies = new long[steps.size()];
    for (int value = 0; value < varies.length; value++) {
      Step step = steps.get(value);
      if (step.action() instanceof Step.Input(int number)) {
        stored.put(value, inputs.get(number));
        varies[value] = inputs.get(number).axes;
      }
      for (int operand : step.operands()) {
        varies[value] |= varies[operand] & ~foldedBy(value);
      }
    }
  }

  /** Joins a program to its space, and checks that each output has room for its value. */
  static Graph of(LoopProgram program, Space space) {
    int inputs = program.inputs().size();
    List<Sink> outputs = new ArrayList<>();
    for (int value : program.results) {
      outputs.add(new Sink(value, space.views.get(inputs + outputs.size()), null));
    }
    Graph graph = new Graph(space, program.steps, space.views, outputs);
    graph.dropEmptyOutputs();
    for (Sink output : outputs) {
      if ((graph.varies[output.value()] & ~output.target().axes) != 0) {
        throw new IllegalArgumentException("an output varies along an axis where its stride is 0");
      }
    }
    return graph;
  }

  /** In an empty space, only what has been folded over all its empty axes has elements. */
  private void dropEmptyOutputs() {
    long[] folded = new long[varies.length];
    for (int value = 0; value < folded.length; value++) {
      folded[value] = foldedBy(value);
      for (int operand : steps.get(value).operands()) {
        folded[value] |= folded[operand];
      }
    }
    outputs.removeIf(
        output -> {
          long unfolded = space.all() & ~folded[output.value()];
          return space.size(output.target().axes | varies[output.value()] | unfolded) == 0;
        });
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
