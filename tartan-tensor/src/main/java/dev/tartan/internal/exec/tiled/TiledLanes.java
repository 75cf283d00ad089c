package dev.tartan.internal.exec.tiled;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.common.Folding;
import dev.tartan.internal.exec.common.Lanes;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.rules.DenseLanes;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.View;
import dev.tartan.layout.internal.tiles.Tiling;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * The operands of a fold, of which some are tiled. Each stored tile is folded where it lies, and
 * counts for all its images. The result is dense, and whole on every rank.
 */
public final class TiledLanes implements Lanes {
  private final Fold fold;
  private final List<Value> operands;
  private final RankWorld world;

  private final long[] laneShape;

  private TiledLanes(Fold fold, List<Value> operands) {
    this.fold = fold;
    this.operands = operands;
    this.world = (RankWorld) operands.getFirst().world();

    this.laneShape = operands.stream().map(Value::shape).reduce(Axes::broadcast).orElseThrow();
    fold.axes().forEach(axis -> laneShape[axis] = 1);
  }

  public static Shard run(Fold fold, List<Value> given) {
    List<Value> operands = TiledMap.admitted(fold.name(), given);
    return Folding.run(
        fold,
        TiledShard.isAmong(operands)
            ? new TiledLanes(fold, operands)
            : new DenseLanes(fold, operands));
  }

  @Override
  public Strided fold(Op combiner, Expr term) {
    Tiling tiling = TiledMap.tiling(term, operands, true);
    Strided[] inputs = TiledMap.aligned(operands, tiling);
    world.expectThroughout(
        (double) Math.max(tiling.mostHeld(), Axes.size(laneShape)) * term.dtype().byteSize());
    return new TileFolding(world, tiling, inputs, term, combiner, fold.axes()).run();
  }

  @Override
  public Strided first(Expr truth) {
    throw Require.notDense(
        operands.stream().filter(Value::isTiled).findFirst().orElseThrow(), fold.name());
  }

  @Override
  public Strided[] statistics() {
    return operands.stream()
        .map(
            x -> isStatistic(x) ? Splits.whole(DenseShard.of(x)) : Scalar.zero(x.dtype()).toArray())
        .toArray(Strided[]::new);
  }

  private boolean isStatistic(Value x) {
    return !x.isTiled() && Arrays.equals(Axes.broadcast(x.shape(), laneShape), laneShape);
  }

  @Override
  public boolean any(Strided byLane, Predicate<Strided> test) {
    return test.test(byLane);
  }

  @Override
  public boolean anywhere(Strided byLane, Predicate<Strided> test) {
    return test.test(byLane);
  }

  @Override
  public Shard result(Strided byLane) {
    long[] shape =
        fold.keepDims() ? laneShape : new View.DropAxes(fold.axes()).shape(laneShape.clone());
    return DenseShard.replicated(world, byLane.reshape(shape));
  }
}
