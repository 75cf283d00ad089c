package dev.tartan.internal.trace;

import static java.util.Objects.requireNonNull;

import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Value;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A recorded function.
 *
 * @param captured the computed tensors that it uses beside its inputs
 * @param nodes each after those that make its operands
 * @param slots the number of values
 */
record Graph(
    List<Recorded> inputs,
    Map<Recorded, Shard> captured,
    List<Node> nodes,
    List<Recorded> outputs,
    int slots) {
  /** Gives a node's results in a new graph, from its operands there. */
  interface Rewrite {
    List<Value> apply(Node node, Function<Recorded, Value> operands);
  }

  /** Returns the graph without the nodes that are not used, cannot fail and draw nothing. */
  Graph pruned() {
    Set<Recorded> used = new HashSet<>(outputs);
    Deque<Node> kept = new ArrayDeque<>();
    for (Node node : nodes.reversed()) {
      if (node.draws()
          || node.primitive.mayFail()
          || mayRefuse(node)
          || node.results.stream().anyMatch(used::contains)) {
        kept.addFirst(node);
        used.addAll(node.operands);
      }
    }
    Map<Recorded, Shard> needed = new LinkedHashMap<>(captured);
    needed.keySet().retainAll(used);
    return new Graph(inputs, needed, List.copyOf(kept), outputs, slots);
  }

  /** The rules for sparse operands refuse some fills. */
  private static boolean mayRefuse(Node node) {
    return !(node.primitive instanceof ElementMap)
        && node.operands.stream().anyMatch(Value::isSparse);
  }

  /** Records the graph again, node by node, and merges equal nodes. */
  Graph rewritten(Rewrite rewrite) {
    return Recorder.record(
        inputs,
        true,
        fresh -> {
          Map<Recorded, Value> image = new HashMap<>(captured);
          putAll(image, inputs, fresh);
          for (Node node : nodes) {
            putAll(
                image,
                node.results,
                rewrite.apply(node, value -> requireNonNull(image.get(value))));
          }
          return outputs.stream().<Value>map(value -> requireNonNull(image.get(value))).toList();
        });
  }

  private static void putAll(Map<Recorded, Value> image, List<Recorded> keys, List<Value> values) {
    for (int i = 0; i < keys.size(); i++) {
      image.put(keys.get(i), values.get(i));
    }
  }

  /** Returns how often each value is an operand or an output. */
  int[] uses() {
    int[] uses = new int[slots];
    nodes.forEach(node -> node.operands.forEach(operand -> uses[operand.slot]++));
    outputs.forEach(output -> uses[output.slot]++);
    return uses;
  }

  /** Returns the values that are the same in every step when the outputs become the next inputs. */
  BitSet invariants() {
    BitSet fixed = new BitSet();
    captured.keySet().forEach(value -> fixed.set(value.slot));
    for (int i = 0; i < inputs.size(); i++) {
      fixed.set(inputs.get(i).slot, outputs.get(i).slot == inputs.get(i).slot);
    }
    for (Node node : nodes) {
      if (!node.draws() && node.operands.stream().allMatch(operand -> fixed.get(operand.slot))) {
        node.results.forEach(result -> fixed.set(result.slot));
      }
    }
    return fixed;
  }
}
