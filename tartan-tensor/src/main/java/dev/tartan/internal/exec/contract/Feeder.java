package dev.tartan.internal.exec.contract;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Pattern;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.RangeGather;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.Placement;
import dev.tartan.plan.internal.mapping.Rounds;
import dev.tartan.plan.internal.program.Feed;
import dev.tartan.plan.internal.program.Stage;
import dev.tartan.plan.internal.program.Step;
import java.util.ArrayList;
import java.util.List;

/** Brings a step's inputs to the ranks that multiply them: whole, or a panel in each round. */
final class Feeder {
  /** This rank's shard of a step's input, and where the whole lies now. */
  record Input(Term shard, Distribution distribution) {}

  private final Shards shards;
  private final Step step;
  private final Timeline timeline;

  // For a feed in panels, its source; for any other, what has arrived.
  private final List<Term> held;

  /** Moves the inputs that move whole. Collective. */
  Feeder(Shards shards, Step step, List<Input> inputs, Timeline timeline) {
    this.shards = shards;
    this.step = step;
    this.timeline = timeline;
    this.held = new ArrayList<>(inputs.size());
    for (int position = 0; position < inputs.size(); position++) {
      Feed feed = step.feeds().get(position);
      Input input = inputs.get(position);
      boolean waits = feed.inPanels() || feed.reachedBy() >= 0;
      held.add(waits ? input.shard() : moveWhole(feed, input));
    }
    for (int position = 0; position < inputs.size(); position++) {
      Feed feed = step.feeds().get(position);
      int partner = feed.reachedBy();
      if (partner >= 0) {
        held.set(position, gatherReached(feed, held.get(position), held.get(partner)));
      }
    }
  }

  private Term gatherReached(Feed feed, Term dense, Term sparse) {
    Distribution source = feed.value().distribution();
    int label = dense.labels()[source.splitAxis().orElseThrow()];
    Pattern.Span span =
        Shards.block(sparse).pattern().span(AxisLists.indexOf(sparse.labels(), label));
    DenseShard tensor = new DenseShard(shards.world(), source, Shards.array(dense));
    Term arrived = Term.of(RangeGather.gather(tensor, span.from(), span.to()), dense.labels());
    return arrived(feed, arrived);
  }

  private Term moveWhole(Feed feed, Input input) {
    return arrived(feed, shards.move(input.shard(), input.distribution(), feed.target()));
  }

  private Term arrived(Feed feed, Term arrived) {
    timeline.lap(step.stages(), Stage.Kind.MOVE, feed.value().id());
    return step.feeds().size() <= 2 && step.mapping().mesh().size() > 1
        ? squareDiagonals(arrived, feed.target())
        : arrived;
  }

  /** Of the axes that share a label only one is cut, so the others are narrowed to match it. */
  private Term squareDiagonals(Term shard, Distribution distribution) {
    Term square = shard;
    int[] labels = shard.labels();
    for (int axis = 0; axis < labels.length; axis++) {
      Placement cut = step.mapping().cuts().get(labels[axis]);
      if (cut != null && distribution.placement(axis).isWhole()) {
        IndexRuns own = cut.indices(cut.partOfRank(shards.world().rank()));
        square = Shards.slice(square, axis, own.first(), own.first() + own.size());
      }
    }
    return square;
  }

  /** The shards that the kernel multiplies in a round. Collective. */
  List<Term> fetch(long round) {
    if (step.rounds().label() < 0) {
      return held;
    }
    List<Term> fed = new ArrayList<>(held);
    for (int position = 0; position < fed.size(); position++) {
      Feed feed = step.feeds().get(position);
      if (feed.inPanels()) {
        fed.set(position, panel(feed, held.get(position), round));
        timeline.lap(step.stages(), Stage.Kind.MOVE, feed.value().id());
      }
    }
    return fed;
  }

  /** Frees the panels of a round that were fetched within {@code scope}. */
  void free(MemoryScope scope, List<Term> fed) {
    for (int position = 0; position < fed.size(); position++) {
      Temporaries.free(scope, fed.get(position), held.get(position));
    }
  }

  private Term panel(Feed feed, Term source, long round) {
    Rounds rounds = step.rounds();
    IndexRuns own = feed.value().distribution().indices(shards.world().rank(), feed.panelAxis());
    long from = own.countBelow(rounds.start(round));
    long to = own.countBelow(rounds.start(round) + rounds.size(round));
    List<Distribution> route = feed.route(rounds, round);
    return Temporaries.freed(
        scope -> {
          Term panel = Shards.slice(source, feed.panelAxis(), from, to);
          for (int hop = 1; hop < route.size(); hop++) {
            Term moved = shards.move(panel, route.get(hop - 1), route.get(hop));
            Temporaries.free(scope, panel, moved);
            panel = moved;
          }
          return panel;
        });
  }
}
