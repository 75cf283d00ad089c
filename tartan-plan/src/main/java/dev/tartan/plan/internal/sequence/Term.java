package dev.tartan.plan.internal.sequence;

import dev.tartan.plan.internal.spec.Labels;

/**
 * An operand or intermediate, before it has a place on the ranks.
 *
 * @param id operands are numbered from 0, and each product makes the next number
 * @param density the share of its elements that is stored; 1 if it is dense
 */
public record Term(int id, Labels labels, boolean sparse, double density) {
  /** The same term with another density. */
  public Term withDensity(double stored) {
    return new Term(id, labels, sparse, sparse ? Math.min(1, stored) : 1);
  }
}
