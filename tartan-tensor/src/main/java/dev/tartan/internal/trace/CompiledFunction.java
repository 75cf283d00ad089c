package dev.tartan.internal.trace;

import dev.tartan.array.internal.Settings;
import dev.tartan.array.internal.reduce.ReproducibleSum;
import dev.tartan.internal.exec.Executor;
import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Ranks;
import dev.tartan.internal.op.TensorType;
import dev.tartan.internal.op.TilesNotRecorded;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.BoundedCache;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A function, with its graph and programs for each set of input types that it has met. */
public final class CompiledFunction {
  /** Each embedded rank that shares the function has entries of its own. */
  private static final int CACHED = 256;

  private record Input(Ranks world, TensorType type, Distribution distribution) {}

  private record Key(List<Input> inputs, boolean reproducible) {
    static Key of(List<? extends Value> values) {
      return new Key(
          values.stream()
              .map(value -> new Input(value.world(), value.type(), value.distribution()))
              .toList(),
          ReproducibleSum.isEnabled());
    }
  }

  private final UnaryOperator<List<Value>> function;
  private final BoundedCache<Key, Entry> cache = new BoundedCache<>(CACHED);

  public CompiledFunction(UnaryOperator<List<Value>> function) {
    this.function = function;
  }

  /** What is known for one set of input types. It is made on demand, outside the cache's locks. */
  private final class Entry {
    private @Nullable Graph graph;
    private final @Nullable Program[] programs = new Program[2];

    synchronized Graph graph(List<? extends Value> inputs) {
      if (graph == null) {
        graph =
            Lowering.of(Recorder.record(inputs, false, function).pruned().rewritten(Node::apply));
      }
      return graph;
    }

    synchronized Program program(List<? extends Value> inputs, boolean repeated) {
      Program program = programs[repeated ? 1 : 0];
      if (program == null) {
        program = new Program(graph(inputs), repeated);
        programs[repeated ? 1 : 0] = program;
      }
      return program;
    }
  }

  private Entry entry(Key key) {
    return cache.get(key, _ -> new Entry());
  }

  public Report plan(List<Value> inputs) {
    return Report.of(entry(Key.of(inputs)).program(inputs, false));
  }

  public List<Value> apply(List<Value> inputs) {
    List<Value> results = compiled(inputs, 1, false);
    return results != null ? results : function.apply(inputs);
  }

  public List<Value> repeat(int count, List<Value> inputs) {
    if (count < 0) {
      throw new IllegalArgumentException("cannot repeat a step " + count + " times");
    }
    List<Value> results = compiled(inputs, count, true);
    if (results != null) {
      return results;
    }
    List<Value> state = inputs;
    for (int step = 0; step < count; step++) {
      state = function.apply(state);
      requireAsMany(inputs, state);
    }
    return state;
  }

  /** Returns null if the function must run uncompiled. */
  private @Nullable List<Value> compiled(List<Value> inputs, int count, boolean feedsBack) {
    try {
      return runsEagerly() ? null : run(inputs, count, feedsBack);
    } catch (TilesNotRecorded _) {
      // Recording never communicates, so all ranks give up at the same place.
      return null;
    }
  }

  /** Within another recording, or under a gradient, the function is simply a part of that. */
  private static boolean runsEagerly() {
    return Interpreters.recording() != null || !Settings.flag("tartan.compile", true);
  }

  private static void requireAsMany(List<?> inputs, List<?> results) {
    if (results.size() != inputs.size()) {
      throw new IllegalArgumentException(
          "repeat feeds the results back, but the function turns %d tensors into %d"
              .formatted(inputs.size(), results.size()));
    }
  }

  private List<Value> run(List<Value> inputs, int count, boolean feedsBack) {
    List<Shard> given =
        inputs.stream().map(input -> Shard.of(input, "a compiled function")).toList();
    return List.copyOf(
        Operation.run(
            Executor.local(),
            given,
            () ->
                Temporaries.<List<Shard>>freed(
                    scope -> {
                      Run run = new Run(scope);
                      List<Shard> state = given;
                      for (int left = count; left > 0; ) {
                        Key key = Key.of(state);
                        Entry entry = entry(key);
                        Graph graph = entry.graph(state);
                        if (feedsBack) {
                          requireAsMany(state, graph.outputs());
                        }
                        // Until the results are like the inputs, each step is another program.
                        int steps = left > 1 && Key.of(graph.outputs()).equals(key) ? left : 1;
                        Program program = entry.program(state, steps > 1);
                        List<Shard> start = state;
                        state =
                            Operation.pinning(
                                List.copyOf(graph.captured().values()),
                                () -> run.steps(program, start, steps));
                        left -= steps;
                      }
                      return state;
                    })));
  }
}
