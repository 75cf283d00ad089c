package dev.tartan.internal.exec.dense.rules;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.Reducer;
import dev.tartan.internal.exec.common.Lanes;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.Alignment;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.RankPeers;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Formulas;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Dense operands of a fold, where they lie: each rank folds its shards, and the ranks that share
 * the folded axes combine their results.
 */
public final class DenseLanes implements Lanes {
  /** Beside its results, a fold allocates partial ones and the states of its threads. */
  private static final int BYTES_PER_RESULT = 64;

  /** A fold of this many elements takes long enough to be interrupted. */
  private static final double MANY_ELEMENTS = 1 << 25;

  private final Fold fold;
  private final RankWorld world;
  private final Strided[] arrays;
  private final Distribution result;
  private final Reducer reducer;

  public DenseLanes(Fold fold, List<Value> operands) {
    Alignment alignment = Alignment.of(operands);
    Distribution whole = alignment.result();
    int[] axes = Lists.ints(fold.axes());
    this.fold = fold;
    this.world = alignment.world();
    this.arrays = alignment.arrays();
    this.result = distribution(fold, whole);
    this.reducer = new Reducer(axes, new RankPeers(world, whole, axes));
    double elements = Distributions.largestShard(whole);
    world.expect(
        elements >= MANY_ELEMENTS
            ? elements
            : Distributions.largestShard(result) * BYTES_PER_RESULT);
  }

  /** Returns where the result lies, given where the operands meet. */
  public static Distribution distribution(Fold fold, Distribution whole) {
    List<Placement> placements = new ArrayList<>(whole.ndim());
    for (int axis = 0; axis < whole.ndim(); axis++) {
      if (!fold.axes().contains(axis)) {
        placements.add(whole.placement(axis));
      } else if (fold.keepDims()) {
        placements.add(Placement.whole(1));
      }
    }
    return Distribution.of(whole.mesh(), placements);
  }

  @Override
  public Strided fold(Op combiner, Expr term) {
    // A fold casts as it reads.
    Expr uncast = term instanceof Expr.Cast cast ? cast.argument() : term;
    Expression terms =
        uncast instanceof Expr.Input input
            ? Expression.of(arrays[input.position()], term.dtype())
            : Formulas.bind(uncast, arrays);
    return reducer.fold(combiner, terms, term.dtype());
  }

  @Override
  public Strided first(Expr truth) {
    return reducer.first(Formulas.bind(truth, arrays));
  }

  @Override
  public Strided[] statistics() {
    return arrays;
  }

  @Override
  public boolean any(Strided byLane, Predicate<Strided> test) {
    return test.test(byLane);
  }

  @Override
  public boolean anywhere(Strided byLane, Predicate<Strided> test) {
    boolean here = test.test(byLane);
    return world.meet().allReduce(here, Monoid.OR);
  }

  @Override
  public DenseShard result(Strided byLane) {
    return new DenseShard(
        world, result, fold.keepDims() ? byLane : byLane.reshape(result.localShape(world.rank())));
  }
}
