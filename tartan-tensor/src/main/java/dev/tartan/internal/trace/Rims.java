package dev.tartan.internal.trace;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.Halos;
import dev.tartan.internal.op.Lists;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.HaloPlan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Fills the room round a run's shards with their neighbours' elements. */
final class Rims implements Halos.Steps {
  private final Run run;

  /** The rims that are up to date, so that several loops can share one exchange. */
  private final Map<Recorded, Fitting.Rim> filled = new HashMap<>();

  /** The messages' buffers, by plan and type. They last as long as the run, for its replays. */
  private final Map<List<Object>, Strided> buffers = new HashMap<>();

  private Map<Distribution, Fitting.Rim> wanted = Map.of();

  Rims(Run run) {
    this.run = run;
  }

  void startProgram(Program program) {
    wanted = program.rims;
    filled.clear();
  }

  void forget(Recorded value) {
    filled.remove(value);
  }

  /** Returns the room that a new shard should have. */
  long[] room(Distribution distribution) {
    Fitting.Rim rim = wanted.get(distribution);
    return rim == null ? new long[distribution.ndim()] : Lists.longs(rim.widths());
  }

  /** Returns whether a shard has the room that a new one would get. */
  boolean suits(DenseShard shard) {
    return !wanted.containsKey(shard.distribution())
        || run.store.hasRoom(shard.array(), room(shard.distribution()));
  }

  /** Exchanges a value's rim, first copying a shard that has no room for it. Collective. */
  void fill(Recorded value, Fitting.Rim needed) {
    Fitting.Rim present = filled.get(value);
    Fitting.Rim rim = present == null ? needed : present.and(needed);
    if (rim.equals(present)) {
      return;
    }
    filled.put(value, rim);
    DenseShard shard = DenseShard.of(run.store.get(value));
    wanted.merge(shard.distribution(), rim, Fitting.Rim::and);
    long[] widths = Lists.longs(rim.widths());
    run.announce(shard.world(), List.of(value));
    if (!run.store.hasRoom(shard.array(), widths)) {
      DenseShard roomy = run.allocate(shard.world(), shard.distribution(), shard.dtype());
      run.perform(Copies.of(shard.array(), roomy.array()));
      run.store.set(value, roomy);
    }
    DenseShard centre = DenseShard.of(run.store.get(value));
    boolean[] wraps = new boolean[widths.length];
    for (int axis = 0; axis < wraps.length; axis++) {
      wraps[axis] = rim.wraps().get(axis);
    }
    Halos.fillAround(centre, widths, wraps, this);
  }

  @Override
  public Strided buffer(HaloPlan plan, DType dtype, Supplier<Strided> allocate) {
    return buffers.computeIfAbsent(List.of(plan, dtype), _ -> allocate.get());
  }

  @Override
  public void copy(Strided from, Strided to) {
    run.perform(Copies.of(from, to));
  }

  @Override
  public void perform(Runnable messages) {
    run.perform(messages);
  }
}
