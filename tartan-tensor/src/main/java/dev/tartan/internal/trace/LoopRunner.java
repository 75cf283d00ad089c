package dev.tartan.internal.trace;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.fuse.Access;
import dev.tartan.array.internal.fuse.BoundLoop;
import dev.tartan.array.internal.reduce.Folds;
import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Fold;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.plan.internal.BoundedCache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a loop on the values of a run: fetches its inputs, finds buffers for its results, and
 * computes.
 */
final class LoopRunner {
  private static final int CACHED = 16;

  private record Walk(Distribution space, List<Access> inputs, List<Access> outputs) {}

  private final Loop loop;
  private final BoundedCache<List<Distribution>, Optional<Fitting>> fittings =
      new BoundedCache<>(CACHED);
  private final BoundedCache<Walk, BoundLoop> bound = new BoundedCache<>(CACHED);

  LoopRunner(Loop loop) {
    this.loop = loop;
  }

  /** Returns false, having done nothing, if the loop does not suit its operands. Collective. */
  boolean run(Run run, List<Recorded> dying) {
    List<Distribution> distributions = new ArrayList<>();
    for (Recorded read : loop.reads()) {
      if (!(run.store.get(read) instanceof DenseShard dense)) {
        return false;
      }
      distributions.add(dense.distribution());
    }
    Fitting fitting = fittings.get(distributions, reads -> Fitting.of(loop, reads)).orElse(null);
    if (fitting != null) {
      Operation.agreed(loop.world(), () -> new Pass(run, fitting, dying).go());
    }
    return fitting != null;
  }

  /** One run of the loop. */
  private final class Pass {
    private final Run run;
    private final Store store;
    private final Fitting fitting;
    private final List<Recorded> dying;
    private final RankWorld world = loop.world();
    private final long[] shape;
    private final long[] addresses = new long[loop.inputs.size() + loop.stored.size()];
    private final List<Access> inputs = new ArrayList<>();
    private final List<Access> outputs = new ArrayList<>();
    private final List<Shard> temporaries = new ArrayList<>();
    private final Set<Recorded> overwritten = new HashSet<>();
    private @Nullable Runnable afterwards;

    Pass(Run run, Fitting fitting, List<Recorded> dying) {
      this.run = run;
      this.store = run.store;
      this.fitting = fitting;
      this.dying = dying;
      this.shape = fitting.space().localShape(world.rank());
    }

    void go() {
      fitting.rims().forEach(run.rims::fill);
      for (int i = 0; i < loop.inputs.size(); i++) {
        fetch(loop.inputs.get(i).value(), fitting.fetches().get(i));
      }
      run.announce(world, loop.writes());
      List<DenseShard> results = new ArrayList<>();
      for (int i = 0; i < loop.stored.size(); i++) {
        results.add(loop.update() != null ? updated() : result(i));
      }
      compute(results);
      for (int i = 0; i < results.size(); i++) {
        Node node = loop.stored.get(i);
        store.set(node.result(), results.get(i));
        if (node.primitive instanceof Fold fold && Fusibility.isCut(fold, fitting.space())) {
          run.partials.add(node.result(), results.get(i), fold, fitting.space());
        }
      }
      temporaries.forEach(store::drop);
    }

    private void fetch(Recorded value, Fetch fetch) {
      DenseShard held = DenseShard.of(store.get(value));
      DenseShard near = held;
      if (fetch.moves()) {
        run.cannotReplay(world);
        near = Temporaries.freed(() -> fetch.moved(held));
        store.adopt(near, List.of(held));
        temporary(near);
      }
      addresses[inputs.size()] = fetch.address(near.array());
      inputs.add(fetch.access(near.array()));
    }

    private void temporary(Shard shard) {
      store.retain(shard);
      temporaries.add(shard);
    }

    private void writeTo(Strided array, Fetch fetch) {
      addresses[inputs.size() + outputs.size()] = fetch.address(array);
      outputs.add(fetch.access(array));
    }

    /**
     * Takes the buffer of an input that dies here and is read at the same places, if there is one.
     */
    private DenseShard result(int position) {
      Distribution distribution = fitting.results().get(position);
      Fetch fetch = fitting.stores().get(position);
      DType dtype = loop.stored.get(position).result().dtype();
      DenseShard result = null;
      for (int i : loop.feeding.get(position).stream().toArray()) {
        Recorded value = loop.inputs.get(i).value();
        DenseShard input = DenseShard.of(store.get(value));
        if (result == null
            && input.dtype() == dtype
            && input.distribution().equals(distribution)
            && isFree(value)
            && run.rims.suits(input)
            && readsOf(value).allMatch(fetch.path()::equals)) {
          overwritten.add(value);
          result = input;
        }
      }
      result = result != null ? result : run.allocate(world, distribution, dtype);
      writeTo(result.array(), fetch);
      return result;
    }

    private boolean isFree(Recorded value) {
      return dying.contains(value)
          && !overwritten.contains(value)
          && store.isSole(DenseShard.of(store.get(value)).array());
    }

    private Stream<Path> readsOf(Recorded value) {
      return loop.inputs.stream().filter(read -> read.value().equals(value)).map(Loop.Read::path);
    }

    /** Writes the box in place if the target dies here, and else copies only what lies round it. */
    private DenseShard updated() {
      Recorded target = loop.reads().getFirst();
      DenseShard old = DenseShard.of(store.get(target));
      Fetch fetch = fitting.stores().getFirst();
      Path path = fetch.path();
      Slice[] box = new Slice[shape.length];
      Arrays.setAll(
          box,
          axis ->
              shape[axis] == 0
                  ? new Slice(0, 1, 0)
                  : new Slice(
                      fetch.first()[axis],
                      shape[axis] == 1 ? 1 : path.tracks().get(axis).step(),
                      shape[axis]));
      int same = loop.inputs.indexOf(new Loop.Read(target, path));
      boolean undisturbed =
          readsOf(target)
              .allMatch(
                  read ->
                      read.avoids(path, loop.shape)
                          || (read.equals(path) && loop.feeding.getFirst().get(same)));
      if (isFree(target) && undisturbed) {
        writeTo(old.array(), fetch);
        return old;
      }
      if (isFree(target) && 2 * Distributions.elements(fitting.space()) < target.elements()) {
        DenseShard values = run.allocate(world, fitting.space(), old.dtype());
        temporary(values);
        writeTo(
            values.array(),
            Fetch.of(fitting.space(), Path.identity(loop.shape), fitting.space(), world.rank()));
        afterwards = Copies.of(values.array(), old.array().slice(box));
        return old;
      }
      DenseShard copy = run.allocate(world, old.distribution(), old.dtype());
      Copies.outside(box, old.array(), copy.array(), run::perform);
      writeTo(copy.array(), fetch);
      return copy;
    }

    private void compute(List<DenseShard> results) {
      Runnable work;
      if (Axes.size(shape) > 0) {
        BoundLoop kernel =
            bound.get(
                new Walk(fitting.space(), inputs, outputs),
                _ -> loop.program.bind(shape, inputs, outputs));
        long[] at = addresses;
        work = () -> kernel.run(at);
      } else {
        work = () -> fillIdentities(results);
      }
      run.perform(
          loop.mayFail() ? () -> Operation.agreed(world, () -> world.fallible(work)) : work);
      if (afterwards != null) {
        run.perform(afterwards);
      }
    }

    /** A rank with no terms still takes part in combining a fold. */
    private void fillIdentities(List<DenseShard> results) {
      for (int i = 0; i < results.size(); i++) {
        if (loop.stored.get(i).primitive instanceof Fold fold) {
          results.get(i).array().copyFrom(Folds.identity(fold.kind().combiner(), fold.dtype()));
        }
      }
    }
  }
}
