package dev.tartan.internal.trace;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.internal.exec.Placements;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.op.Interpreter;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Primitive;
import dev.tartan.internal.op.Ranks;
import dev.tartan.internal.op.TensorType;
import dev.tartan.internal.op.TilesNotRecorded;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The recording interpreter. It computes nothing, and never communicates. */
final class Recorder implements Interpreter {
  private record Call(Ranks world, Primitive primitive, List<Recorded> operands) {}

  private final Set<Recorded> own = new HashSet<>();
  private final Map<Shard, Recorded> captured = new LinkedHashMap<>();
  private final Map<Call, Node> known = new HashMap<>();
  private final List<Node> nodes = new ArrayList<>();

  private final boolean merges;

  private Recorder(boolean merges) {
    this.merges = merges;
  }

  /**
   * Records a function for inputs like these. What it allocates joins none of the caller's scopes.
   *
   * @param merges whether equal nodes become one. A user's function must get a new value from each
   *     call, since a gradient inside it tells values apart by identity
   */
  static Graph record(
      List<? extends Value> like, boolean merges, UnaryOperator<List<Value>> function) {
    Recorder recorder = new Recorder(merges);
    List<Recorded> inputs = like.stream().map(recorder::standIn).toList();
    List<Value> results =
        MemoryScope.outside(
            () -> Interpreters.under(recorder, () -> function.apply(List.copyOf(inputs))));
    List<Recorded> outputs = results.stream().map(recorder::admit).toList();
    Map<Recorded, Shard> captured = new LinkedHashMap<>();
    recorder.captured.forEach((shard, value) -> captured.put(value, shard));
    return new Graph(inputs, captured, recorder.nodes, outputs, recorder.own.size());
  }

  @Override
  public List<Value> apply(Ranks world, Primitive primitive, List<Value> given) {
    Call call = new Call(world, primitive, given.stream().map(this::admit).toList());
    Node node = merges ? known.get(call) : null;
    if (node == null || node.draws()) {
      node = add(call);
      if (merges) {
        known.put(call, node);
      }
    }
    return List.copyOf(node.results);
  }

  @Override
  public boolean defers() {
    return true;
  }

  private Node add(Call call) {
    List<Value> operands = List.copyOf(call.operands);
    Distribution planned = Placements.of(call.world, call.primitive, operands);
    List<TensorType> types = call.primitive.infer(operands.stream().map(Value::type).toList());
    if (types == null) {
      throw new IllegalStateException(
          call.primitive.name()
              + " cannot be compiled, as the shape of its result is not known beforehand; call it outside"
              + " the function and pass the result in, or keep the shape with Elementwise.where");
    }
    List<Recorded> results =
        types.stream()
            .map(
                type ->
                    value(call.world, type, planned != null ? planned : guess(call, type.shape())))
            .toList();
    Node node = new Node(call.primitive, call.operands, results);
    results.forEach(result -> result.node = node);
    nodes.add(node);
    return node;
  }

  /** A wrong guess costs only time, since loops are fitted to their operands when they run. */
  private static Distribution guess(Call call, long[] shape) {
    for (Recorded operand : call.operands) {
      if (Arrays.equals(operand.shape(), shape)) {
        return operand.distribution();
      }
    }
    if (call.operands.stream().allMatch(Value::isReplicated)) {
      return Distribution.replicated(call.world.size(), shape);
    }
    // Entries are balanced along the first axis that evens them out.
    return shape.length > 0 && call.operands.stream().allMatch(Value::isSparse)
        ? Distribution.split(call.world.size(), 0, shape)
        : Distributions.automatic(call.world.size(), shape);
  }

  private Recorded admit(Value value) {
    return value instanceof Recorded recorded && own.contains(recorded)
        ? recorded
        : captured.computeIfAbsent(
            Shard.of(value, "using a tensor of another recording"), this::standIn);
  }

  private Recorded standIn(Value value) {
    if (value.isTiled()) {
      throw new TilesNotRecorded();
    }
    return value(value.world(), value.type(), value.distribution());
  }

  private Recorded value(Ranks world, TensorType type, Distribution forecast) {
    Recorded value = new Recorded(own.size(), world, type, forecast);
    own.add(value);
    return value;
  }
}
