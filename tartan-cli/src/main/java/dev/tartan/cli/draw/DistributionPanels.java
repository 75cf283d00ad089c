package dev.tartan.cli.draw;

import dev.tartan.cli.draw.Panel.Cell;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.layout.internal.RankGroups;
import dev.tartan.layout.internal.Transfer;
import dev.tartan.layout.internal.TransferCost;
import dev.tartan.layout.internal.TransferPlan;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Draws distributions, and the transfer from one to another. */
final class DistributionPanels {
  private static final int MOST_RANKS = 1 << 16;

  private DistributionPanels() {}

  static List<Panel> of(List<Distribution> distributions) {
    List<Panel> panels = new ArrayList<>();
    for (Distribution distribution : distributions) {
      if (distribution.mesh().size() > MOST_RANKS) {
        throw new IllegalArgumentException(
            "mesh " + distribution.mesh() + " has more than the " + MOST_RANKS + " ranks drawn");
      }
      panels.add(holders(distribution));
    }
    if (distributions.size() == 2) {
      panels.add(moves(distributions.getFirst(), distributions.getLast()));
    }
    return panels;
  }

  private static Panel holders(Distribution d) {
    RankGroups copies = RankGroups.along(d.mesh(), Distributions.replicaAxes(d));
    String note =
        copies.size() == 1
            ? "cells show the rank"
            : "cells show the lowest of %d ranks: copies lie along %s"
                .formatted(copies.size(), String.join(", ", copies.names()));
    return Panel.of(
        d.toString(),
        d.shape(),
        index -> new Cell(Integer.toString(d.owner(index)), d.owner(index)),
        List.of(note));
  }

  private static Panel moves(Distribution source, Distribution target) {
    RankGroups groups = TransferPlan.of(Transfer.of(source, target)).groups();
    if (groups.size() == 1) {
      return Panel.of("nothing moves", source.shape(), _ -> Cell.plain("."), List.of());
    }
    double most =
        IntStream.range(0, target.mesh().size())
            .mapToDouble(rank -> TransferCost.received(source, target, rank))
            .max()
            .orElseThrow();
    RankGroups copies = RankGroups.along(target.mesh(), Distributions.replicaAxes(target));
    return Panel.of(
        "data crosses %s, in groups of %d ranks"
            .formatted(String.join(", ", groups.names()), groups.size()),
        source.shape(),
        index -> move(source, copies.members(target.owner(index)), index),
        List.of(
            "cells show sender>receiver, for the first receiver that lacks the element",
            String.format(
                Locale.ROOT,
                "%.0f elements are received, at most %.0f by one rank",
                TransferCost.totalReceived(source, target),
                most)));
  }

  private static Cell move(Distribution source, int[] receivers, long[] index) {
    for (int receiver : receivers) {
      int sender = receiver;
      for (int axis = 0; axis < index.length; axis++) {
        Placement placement = source.placement(axis);
        sender = placement.rankOfPart(placement.partOfIndex(index[axis]), sender);
      }
      if (sender != receiver) {
        return new Cell(sender + ">" + receiver, sender);
      }
    }
    return Cell.plain(".");
  }
}
