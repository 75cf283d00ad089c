package dev.tartan.internal.exec.common;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.op.Expr;
import java.util.function.Predicate;

/**
 * A fold's operands as lanes, each of which gives one element of the result. A storage says how to
 * combine along them, and {@link Folding} what each kind of fold does with that.
 *
 * <p>An array <i>by lane</i> is contiguous, and the same on all ranks that share its lanes.
 */
public interface Lanes {
  /** Returns, by lane, a term's values combined by an associative operation. Collective. */
  Strided fold(Op combiner, Expr term);

  /** Returns, by lane, where a term is first true, or the greatest long. Collective. */
  Strided first(Expr truth);

  /** Returns the operands, by lane, for formulas that read only those that are folds. */
  Strided[] statistics();

  /** Tests an array by lane, with the same answer on all ranks that must fold together. */
  boolean any(Strided byLane, Predicate<Strided> test);

  /** Tests an array by lane, with the same answer on all ranks. Collective. */
  boolean anywhere(Strided byLane, Predicate<Strided> test);

  Shard result(Strided byLane);
}
