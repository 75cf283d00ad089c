package dev.tartan.plan.internal;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.plan.internal.cost.Cost;
import dev.tartan.plan.internal.cost.Effort;
import dev.tartan.plan.internal.cost.Machine;
import dev.tartan.plan.internal.cost.Storage;
import dev.tartan.plan.internal.cost.Traffic;
import dev.tartan.plan.internal.mapping.Mapping;
import dev.tartan.plan.internal.mapping.Operand;
import dev.tartan.plan.internal.mapping.Rounds;
import dev.tartan.plan.internal.program.Feed;
import java.util.List;

/** Chooses how an input reaches the ranks that multiply it, and says what that costs. */
record FeedPricing(Task task, Mapping mapping, Rounds rounds) {
  /**
   * A feed with its cost.
   *
   * @param arrived what the kernel is given: all of the input, or one panel
   */
  record Priced(Feed feed, Effort effort, Storage arrived) {}

  Priced of(Operand input) {
    Distribution target = mapping.distribute(input.labels(), input.distribution());
    Feed feed = new Feed(input, target, input.labels().indexOf(rounds.label()), false);
    Effort whole = Traffic.move(input.storage(), target, task.problem().machine());
    if (feed.inPanels()) {
      return inPanels(feed, whole);
    }
    return new Priced(
        whole.seconds() > 0 ? feed.reachedBy(sparsePartner(feed)) : feed,
        whole,
        input.storage().in(target));
  }

  private Priced inPanels(Feed feed, Effort whole) {
    Distribution target = feed.target();
    int axis = feed.panelAxis();
    Effort direct = panelEffort(feed);
    Feed spreading = new Feed(feed.value(), target, axis, true);
    Effort spread = Distributions.replicas(target) > 2 ? panelEffort(spreading) : direct;
    boolean spreads = spread.seconds() < direct.seconds();
    Effort all = (spreads ? spread : direct).times(rounds.count());
    // A rank that owns a panel does not receive it, so the whole transfer is the better count.
    boolean exact = !spreads && target.placement(axis).parts() == 1;
    double received = exact ? whole.bytesReceived() : all.bytesReceived();
    return new Priced(
        spreads ? spreading : feed,
        new Effort(all.seconds(), received, all.keptBytes(), all.scratchBytes()),
        feed.value().storage().in(rounds.evenPanelOf(target, axis, 0)));
  }

  /**
   * For a split dense input that every rank needs, the position of a sparse factor that picks along
   * its cut axis, and else -1. A banded matrix then fetches a halo. The entries decide how much
   * that is, so the whole input is the stage's bound.
   */
  private int sparsePartner(Feed feed) {
    Operand value = feed.value();
    Distribution source = value.distribution();
    int axis = source.splitAxis().orElse(-1);
    if (task.product().drivers().isEmpty()
        || rounds.label() >= 0
        || value.id() == Operand.MASK
        || value.storage().sparse()
        || !feed.target().isReplicated()
        || axis < 0
        || source.placement(axis).kind() != Placement.Kind.BLOCKS
        || Distributions.replicas(source) > 1
        || mapping.cuts().containsKey(value.labels().get(axis))) {
      return -1;
    }
    for (int position = 0; position < task.inputs().size(); position++) {
      Operand other = task.inputs().get(position);
      if (other.id() != Operand.MASK
          && other.storage().sparse()
          && other.labels().contains(value.labels().get(axis))) {
        return position;
      }
    }
    return -1;
  }

  private Effort panelEffort(Feed feed) {
    Machine machine = task.problem().machine();
    List<Distribution> route = feed.route(rounds, 0);
    Storage whole = feed.value().storage();
    Storage panel = whole.in(route.getFirst());
    Effort effort = Effort.NONE;
    if (whole.sparse()) {
      // Unlike a dense panel, a sparse one is no view: it is picked out of the whole shard.
      double seconds = machine.seconds(Cost.SPARSE_ENTRY, whole.shardEntries());
      effort = new Effort(seconds, 0, panel.shardBytes(), 0);
    }
    for (Distribution hop : route.subList(1, route.size())) {
      Effort move = Traffic.move(panel, hop, machine);
      effort = move.equals(Effort.NONE) ? effort : effort.then(move);
      panel = panel.in(hop);
    }
    return effort;
  }
}
