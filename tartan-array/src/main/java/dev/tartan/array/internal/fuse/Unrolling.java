package dev.tartan.array.internal.fuse;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.internal.elementwise.Op;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes out a very short folded axis, such as that of a point's coordinates. Each value that
 * varies along it becomes one value for each position, and the fold becomes ordinary steps, which
 * stay in registers. The other axes then fill the lanes.
 */
final class Unrolling {
  private static final int LONGEST_AXIS = 4;
  private static final int MOST_STEPS = 100;

  /** In a smaller space, the extra arrays cost more than they save. */
  private static final long SMALLEST_SPACE = 256;

  private final Graph graph;
  private final int axis;
  private final int extent;
  private final List<Step> steps = new ArrayList<>();
  private final List<View> views = new ArrayList<>();

  /** For each of the graph's values, the new value at each position. */
  private final int[][] copies;

  private Unrolling(Graph graph, int axis) {
    this.graph = graph;
    this.axis = axis;
    extent = (int) graph.space.extents[axis];
    copies = new int[graph.steps.size()][extent];
  }

  /** Returns a graph with the same effect, which is the same graph if no axis qualifies. */
  static Graph of(Graph graph) {
    Space space = graph.space;
    if (graph.steps.size() > MOST_STEPS || space.size(space.all()) < SMALLEST_SPACE) {
      return graph;
    }
    long folded = 0;
    for (int value = 0; value < graph.steps.size(); value++) {
      folded |= graph.foldedBy(value);
    }
    for (int axis = space.extents.length - 1; axis >= 0; axis--) {
      if (Space.has(folded, axis) && space.extents[axis] <= LONGEST_AXIS) {
        return new Unrolling(graph, axis).unrolled();
      }
    }
    return graph;
  }

  private Graph unrolled() {
    for (int value = 0; value < copies.length; value++) {
      for (int position = 0; position < extent; position++) {
        boolean differs = position == 0 || Space.has(graph.varies[value], axis);
        copies[value][position] = differs ? copy(value, position) : copies[value][0];
      }
    }
    List<Sink> outputs = new ArrayList<>();
    for (Sink output : graph.outputs) {
      int positions = Space.has(output.target().axes, axis) ? extent : 1;
      for (int position = 0; position < positions; position++) {
        View target = output.target().at(axis, position, extent);
        outputs.add(new Sink(copies[output.value()][position], target, null));
      }
    }
    return new Graph(graph.space.without(axis), steps, views, outputs);
  }

  private int copy(int value, int position) {
    Step step = graph.steps.get(value);
    if (step.action() instanceof Step.Input) {
      views.add(requireNonNull(graph.stored.get(value)).at(axis, position, extent));
      return add(new Step.Input(views.size() - 1), step, List.of());
    }
    if (step.action() instanceof Step.Fold(Op op, _) && Space.has(graph.foldedBy(value), axis)) {
      int[] terms = copies[step.operand()];
      int total = terms[0];
      for (int i = 1; i < extent; i++) {
        total = add(new Step.Apply(op), step, List.of(total, terms[i]));
      }
      return graph.foldedBy(value) == 1L << axis ? total : add(step.action(), step, List.of(total));
    }
    return add(
        step.action(), step, step.operands().stream().map(each -> copies[each][position]).toList());
  }

  private int add(Step.Action action, Step model, List<Integer> operands) {
    steps.add(new Step(action, model.type(), operands));
    return steps.size() - 1;
  }
}
