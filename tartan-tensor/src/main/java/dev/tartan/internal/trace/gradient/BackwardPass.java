package dev.tartan.internal.trace.gradient;

import dev.tartan.array.internal.Buffer;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Value;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Walks a tape from its end, and sums each value's slopes. When it is computed at once, it frees a
 * slope as soon as that has been passed on.
 */
final class BackwardPass {
  private final IdentityHashMap<Value, Value> slopes = new IdentityHashMap<>();

  /** How many slopes share each buffer. */
  private final IdentityHashMap<Buffer, Integer> users = new IdentityHashMap<>();

  /** Null while the pass is itself recorded, as its values are then needed later. */
  private final @Nullable MemoryScope scope;

  private BackwardPass(@Nullable MemoryScope scope) {
    this.scope = scope;
  }

  /** Returns the gradient for each input, and empties the list of steps. */
  static List<Value> run(List<Step> steps, Value loss, List<Value> inputs) {
    return Interpreters.recording() == null
        ? Temporaries.freed(scope -> new BackwardPass(scope).gradients(steps, loss, inputs))
        : new BackwardPass(null).gradients(steps, loss, inputs);
  }

  private List<Value> gradients(List<Step> steps, Value loss, List<Value> inputs) {
    add(loss, Slopes.number(loss, 1));
    while (!steps.isEmpty()) {
      pullBack(steps.removeLast());
    }
    return inputs.stream().map(this::gradient).toList();
  }

  private Value gradient(Value input) {
    Value slope = slopes.get(input);
    return slope == null
        ? Slopes.zeros(input)
        : Slopes.stretched(slope.toDense(), input.shape()).redistribute(input.distribution());
  }

  private void pullBack(Step step) {
    List<@Nullable Value> incoming = new ArrayList<>();
    for (Value result : step.results) {
      incoming.add(slopes.remove(result));
    }
    if (incoming.stream().allMatch(Objects::isNull)) {
      return;
    }
    List<@Nullable Value> outgoing =
        Interpreters.steps(step.results.getFirst(), () -> step.pullBack(incoming));
    outgoing.forEach(slope -> count(slope, 1));
    incoming.forEach(slope -> count(slope, -1));
    for (int i = 0; i < outgoing.size(); i++) {
      Value slope = outgoing.get(i);
      if (slope != null) {
        add(step.operand(i), slope);
        count(slope, -1);
      }
    }
  }

  private void add(Value value, Value slope) {
    Value earlier = slopes.get(value);
    Value sum = earlier == null ? slope : earlier.add(slope);
    slopes.put(value, sum);
    count(sum, 1);
    count(earlier, -1);
  }

  private void count(@Nullable Value slope, int change) {
    if (scope == null || !(slope instanceof Shard shard)) {
      return;
    }
    for (Strided array : shard.arrays()) {
      if (users.merge(array.buffer(), change, Integer::sum) == 0) {
        users.remove(array.buffer());
        // Sparse shards also share what they derive and cache, so those wait for the pass's end.
        if (!shard.isSparse()) {
          scope.free(array);
        }
      }
    }
  }
}
