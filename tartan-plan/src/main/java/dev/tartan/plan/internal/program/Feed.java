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
 * @param reachedBy the position among the step's feeds of a sparse factor, if each rank fetches
 *     only the range of this input that its entries of that factor reach; else -1
 * @param lasting whether a sparse operand remembers its moved copy, so that a loop moves it once
 */
public record Feed(
    Operand value,
    Distribution target,
    int panelAxis,
    boolean spreads,
    int reachedBy,
    boolean lasting) {
  /** A feed that moves all of its input, for this step alone. */
  public Feed(Operand value, Distribution target, int panelAxis, boolean spreads) {
    this(value, target, panelAxis, spreads, -1, false);
  }

  /** This feed, of only the range that the sparse factor at {@code position} reaches. */
  public Feed reachedBy(int position) {
    return new Feed(value, target, panelAxis, spreads, position, lasting);
  }

  /** This feed, whose copy outlives the einsum. */
  public Feed kept() {
    return new Feed(value, target, panelAxis, spreads, reachedBy, true);
  }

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
