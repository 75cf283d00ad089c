package dev.tartan.internal.exec.contract;

import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Pattern;
import dev.tartan.array.internal.sparse.Term;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.RangeGather;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.Placement;
import dev.tartan.plan.internal.mapping.Rounds;
import dev.tartan.plan.internal.program.Action;
import dev.tartan.plan.internal.program.Feed;
import dev.tartan.plan.internal.program.Script;
import dev.tartan.plan.internal.program.Step;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Brings a step's inputs to the ranks that multiply them: whole, or a panel in each round. All of
 * it is collective.
 */
record Feeder(Shards shards, Step step, List<Input> inputs) {
  /**
   * This rank's shard of an input, where it lies.
   *
   * @param keeper the operand, if it is to remember its moved copy
   */
  record Input(Term shard, @Nullable SparseShard keeper) {}

  /** Returns a feed as the kernel takes it in a round, given the feeds that have arrived. */
  Term fetch(int position, long round, IntFunction<Term> arrived) {
    Feed feed = step.feeds().get(position);
    Input input = inputs.get(position);
    if (feed.inPanels()) {
      return panel(feed, input.shard, round);
    }
    Term whole;
    if (input.keeper != null) {
      whole = Shards.of(input.keeper.shipped(feed.target()), input.shard.labels());
    } else if (feed.reachedBy() >= 0) {
      whole = gatherReached(feed, input.shard, arrived.apply(feed.reachedBy()));
    } else {
      whole = shards.move(input.shard, feed.value().distribution(), feed.target());
    }
    return step.feeds().size() <= 2 && step.mapping().mesh().size() > 1
        ? squareDiagonals(whole, feed.target())
        : whole;
  }

  /** Returns all feeds of a step without rounds. */
  List<Term> fetchAll() {
    Term[] fed = new Term[inputs.size()];
    for (Action<Step.Verb> action : step.script().before()) {
      if (action.verb() == Step.Verb.FETCH) {
        int position = action.slot() - Script.FEEDS;
        fed[position] = fetch(position, 0, partner -> fed[partner]);
      }
    }
    return Arrays.asList(fed);
  }

  private Term gatherReached(Feed feed, Term dense, Term sparse) {
    Distribution source = feed.value().distribution();
    int label = dense.labels()[source.splitAxis().orElseThrow()];
    Pattern.Span span =
        Shards.block(sparse).pattern().span(AxisLists.indexOf(sparse.labels(), label));
    DenseShard tensor = new DenseShard(shards.world(), source, Shards.array(dense));
    return Term.of(RangeGather.gather(tensor, span.from(), span.to()), dense.labels());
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
