package dev.tartan.plan.internal.program;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.plan.internal.mapping.Operand;
import dev.tartan.plan.internal.mapping.Reduction;
import dev.tartan.plan.internal.mapping.Rounds;
import java.util.List;

/**
 * How an input reaches the ranks that multiply it.
 *
 * @param target the distribution that the mapping asks of it
 * @param panelAxis its axis with the label of the rounds, or -1 if it moves once and whole
 * @param spreads whether a panel is first shared out evenly, so that its few owners do not have to
 *     send it to everyone: a broadcast as a scatter and a gather
 */
public record Feed(Operand value, Distribution target, int panelAxis, boolean spreads) {
  /** Whether it moves a panel at a time. */
  public boolean inPanels() {
    return panelAxis >= 0;
  }

  /** The distributions that a round's panel passes through, starting where it lies. */
  public List<Distribution> route(Rounds rounds, long round) {
    Distribution source = value.distribution();
    Distribution start = rounds.panelOf(source, panelAxis, round);
    Distribution end = rounds.evenPanelOf(target, panelAxis, round);
    return spreads ? List.of(start, withoutCopies(end), end) : List.of(start, end);
  }

  /** Each shard shared out among the ranks that are to hold a copy of it. */
  private static Distribution withoutCopies(Distribution copied) {
    int[] replicaAxes = Distributions.replicaAxes(copied);
    return Reduction.candidates(copied, replicaAxes).stream()
        .filter(Reduction::scatters)
        .findFirst()
        .map(Reduction::result)
        .orElse(copied);
  }
}
