package dev.tartan.plan.internal.mapping;

import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.cost.Storage;
import dev.tartan.plan.internal.sequence.Term;
import dev.tartan.plan.internal.spec.Labels;

/**
 * A tensor of a plan, with its place on the ranks.
 *
 * @param id operands are numbered from 0, and each step makes the next number
 */
public record Operand(int id, Labels labels, Storage storage) {
  /** The id of the mask. */
  public static final int MASK = -1;

  /** The id of the tensor that {@code plus} adds. */
  public static final int ADDEND = -2;

  /** The id of the product once it has been put on a diagonal or broadcast. */
  public static final int SPREAD = -3;

  /** Where it lies. */
  public Distribution distribution() {
    return storage.distribution();
  }

  /** What is left without the place. */
  public Term term() {
    return new Term(id, labels, storage.sparse(), storage.density());
  }
}
