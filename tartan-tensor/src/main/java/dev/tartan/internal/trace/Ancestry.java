package dev.tartan.internal.trace;

import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Update;
import java.util.BitSet;

/** What lies behind each value of a graph, up to the nodes that no loop can compute. */
final class Ancestry {
  private final BitSet[] sources;
  private final int[] cost;
  private final double[] largestSource;
  private final boolean[] followsFold;

  Ancestry(Graph graph) {
    sources = new BitSet[graph.slots()];
    cost = new int[graph.slots()];
    largestSource = new double[graph.slots()];
    followsFold = new boolean[graph.slots()];
    graph.inputs().forEach(this::start);
    graph.captured().keySet().forEach(this::start);
    int[] uses = graph.uses();
    for (Node node : graph.nodes()) {
      node.results.forEach(this::start);
      if (Fusibility.isView(node) || Fusibility.isComputable(node)) {
        inherit(node, uses);
      }
    }
  }

  private void start(Recorded value) {
    sources[value.slot] = new BitSet();
    sources[value.slot].set(value.slot, value.ndim() > 0);
    cost[value.slot] = 1;
    largestSource[value.slot] = value.elements();
  }

  private void inherit(Node node, int[] uses) {
    int slot = node.result().slot;
    boolean passes = !(node.primitive instanceof Fold || node.primitive instanceof Update);
    int total = node.primitive instanceof ElementMap map ? Fusibility.weight(map.formula()) : 0;
    double largest = 0;
    for (Recorded operand : node.operands) {
      sources[slot].or(sources[operand.slot]);
      total += uses[operand.slot] == 1 ? cost[operand.slot] : 1;
      largest = Math.max(largest, largestSource[operand.slot]);
      followsFold[slot] |= followsFold[operand.slot];
    }
    followsFold[slot] |= node.primitive instanceof Fold;
    if (passes) {
      cost[slot] = total;
      largestSource[slot] = largest;
    }
  }

  /** Returns the value and all that it is computed from. */
  BitSet sources(Recorded value) {
    return sources[value.slot];
  }

  /** Returns the work for one element of the value, with that of the values that only it uses. */
  int cost(Recorded value) {
    return cost[value.slot];
  }

  /** Returns whether broadcasting made the value far larger than anything it is computed from. */
  boolean isExpansion(Recorded value) {
    return value.elements() >= 4 * largestSource[value.slot];
  }

  boolean followsFold(Recorded value) {
    return followsFold[value.slot];
  }
}
