package dev.tartan.internal.trace;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Ranks;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One call of a compiled function, over one step or many.
 *
 * <p>A step whose work is all loops, copies, exchanges and small calls on fixed buffers leaves a
 * list of actions. Once the steps come back to the buffers that they started from, those actions
 * are simply replayed.
 */
final class Run {
  /** By then a repeat has the buffers that it needs, so ranks no longer agree on allocations. */
  private static final int SETTLING_STEPS = 3;

  private static final int LONGEST_CYCLE = 12;

  /** Where a step's inputs lay, and what it did. */
  private record Lap(List<Object> start, List<Runnable> actions) {}

  final Store store;
  final Rims rims = new Rims(this);
  final Partials partials = new Partials();
  private final Calls calls = new Calls(this);
  private @Nullable List<Runnable> actions;
  private long step;
  private boolean repeats;

  /** The worlds with work that cannot be replayed. Only a world's own ranks know that alike. */
  private final Set<Ranks> unsteady = new HashSet<>();

  Run(MemoryScope scope) {
    this.store = new Store(scope);
  }

  /** Runs a program so many times, each on the results of the last. Collective. */
  List<Shard> steps(Program program, List<Shard> inputs, long count) {
    Graph graph = program.graph;
    store.restart(graph.slots(), graph.inputs(), inputs);
    graph.captured().forEach(store::set);
    rims.startProgram(program);
    repeats = count > 1;
    store.keepsSpares = repeats;
    unsteady.clear();
    List<Lap> laps = new ArrayList<>();
    for (step = 0; step < count; step++) {
      if (step > 0) {
        feedBack(graph, program.invariants);
      }
      actions = store.keepsSpares && step >= SETTLING_STEPS ? new ArrayList<>() : null;
      if (actions != null) {
        List<Object> start = places(graph.inputs());
        replayCycle(laps, start, count - 1);
        laps.add(new Lap(start, actions));
        if (laps.size() > LONGEST_CYCLE) {
          laps.removeFirst();
        }
      }
      runStep(program);
    }
    return graph.outputs().stream().map(store::get).toList();
  }

  private void feedBack(Graph graph, BitSet kept) {
    List<Shard> results = graph.outputs().stream().map(store::get).toList();
    results.forEach(store::retain);

    for (Recorded value :
        Stream.concat(graph.outputs().stream(), graph.inputs().stream()).toList()) {
      if (!kept.get(value.slot)) {
        store.set(value, null);
        rims.forget(value);
      }
    }
    for (int i = 0; i < results.size(); i++) {
      store.set(graph.inputs().get(i), results.get(i));
    }
    results.forEach(store::drop);
  }

  private List<Object> places(List<Recorded> inputs) {
    List<Object> places = new ArrayList<>();
    for (Recorded input : inputs) {
      Shard shard = store.get(input);
      places.add(
          shard instanceof DenseShard dense
              ? List.of(dense.array().buffer(), dense.array().layout(), dense.distribution())
              : shard);
    }
    return places;
  }

  /** Replays whole cycles, if the earlier laps make one, up to step {@code end} at most. */
  private void replayCycle(List<Lap> laps, List<Object> start, long end) {
    int first = laps.stream().map(Lap::start).toList().lastIndexOf(start);
    if (first < 0) {
      return;
    }
    int period = laps.size() - first;
    Runnable[] cycle =
        laps.subList(first, laps.size()).stream()
            .flatMap(lap -> lap.actions.stream())
            .toArray(Runnable[]::new);
    for (; step + period <= end; step += period) {
      Interruption.check();
      for (Runnable action : cycle) {
        action.run();
      }
    }
  }

  private void runStep(Program program) {
    for (Program.Step next : program.steps) {
      if (next.once() && step > 0) {
        continue;
      }
      Interruption.check();
      if (partials.holdsAny(next.unit().reads())) {
        partials.finish(this);
      }
      if (next.unit() instanceof Unit.Single single) {
        calls.run(single.node(), next);
      } else if (!requireNonNull(next.runner()).run(this, next.dying())) {
        runUnfused((Loop) next.unit(), next);
      }
      for (Recorded value : next.dying()) {
        store.set(value, null);
        rims.forget(value);
      }
    }
    partials.finish(this);
  }

  private void runUnfused(Loop loop, Program.Step planned) {
    List<Value> results =
        Temporaries.freed(
            () -> {
              Map<Recorded, Value> inside = new HashMap<>();
              Function<Recorded, Value> lookUp =
                  value ->
                      inside.containsKey(value)
                          ? requireNonNull(inside.get(value))
                          : store.get(value);
              loop.members.forEach(
                  node -> inside.put(node.result(), node.apply(lookUp).getFirst()));
              return loop.writes().stream().map(lookUp).toList();
            });
    keep(loop.writes(), results, loop.reads().stream().map(store::get).toList(), planned.once());
  }

  void keep(List<Recorded> values, List<Value> results, List<Shard> operands, boolean replayable) {
    if (!replayable) {
      cannotReplay(values.getFirst().world());
    }
    for (int i = 0; i < values.size(); i++) {
      store.adopt((Shard) results.get(i), operands);
      store.set(values.get(i), (Shard) results.get(i));
    }
  }

  /** Does something now, and again whenever this step is replayed. */
  void perform(Runnable action) {
    action.run();
    onReplay(action);
  }

  void onReplay(Runnable action) {
    if (actions != null) {
      actions.add(action);
    }
  }

  void cannotReplay(Ranks world) {
    unsteady.add(world);
    store.keepsSpares = false;
  }

  /** Returns whether a world's work repeats on fixed buffers, which all its ranks see alike. */
  boolean isSteady(Ranks world) {
    return repeats && !unsteady.contains(world);
  }

  DenseShard allocate(RankWorld world, Distribution distribution, DType dtype) {
    return new DenseShard(
        world,
        distribution,
        store.allocate(dtype, distribution.localShape(world.rank()), rims.room(distribution)));
  }

  /** Announces the memory of values, which some ranks may have at hand and others not. */
  void announce(RankWorld world, List<Recorded> values) {
    if (step < SETTLING_STEPS || !isSteady(world)) {
      values.forEach(value -> world.expect(value.shardBytes()));
    }
  }
}
