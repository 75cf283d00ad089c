package dev.tartan.internal.exec.sparse;

import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.internal.exec.common.Folding;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.dense.Alignment;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.internal.op.Convert;
import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Gather;
import dev.tartan.internal.op.Join;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Move;
import dev.tartan.internal.op.Storage;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.View;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.List;

/** The rule for each primitive that has a sparse operand or result. */
public final class SparseRules {
  private SparseRules() {}

  public static Value map(ElementMap map, List<Value> operands) {
    expectAll(operands, Alignment.of(operands).result().shape());
    return SparseElementwise.apply(map, operands);
  }

  public static Shard fold(Fold fold, List<Value> operands) {
    expectAll(operands);
    return Folding.run(fold, new SparseLanes(fold, operands));
  }

  public static SparseShard move(Move move, SparseShard x) {
    if (!move.target().equals(x.distribution())) {
      expectAll(List.of(x));
    }
    return x.movedTo(move.target());
  }

  public static Shard convert(Convert convert, Shard x) {
    RankWorld world = x.world();
    if (x instanceof DenseShard dense) {
      world.expect(
          SparseShard.bytes(
              (long) Distributions.largestShard(x.distribution()), x.dtype(), x.ndim()));
      return SparseShard.compute(
          world,
          x.distribution(),
          convert.fill(),
          () -> SparseBlocks.fromDense(dense.array(), convert.fill()));
    }
    SparseShard sparse = (SparseShard) x;
    if (convert.storage() == Storage.SPARSE) {
      return sparse.withFill(convert.fill());
    }
    DenseShard dense = DenseShard.empty(world, x.distribution(), x.dtype());
    sparse.block().writeTo(dense.array(), x.fill());
    return dense;
  }

  public static SparseShard view(View view, SparseShard x) {
    if (!(view instanceof View.Transpose || view instanceof View.InsertAxis)) {
      expectAll(List.of(x), view instanceof View.Broadcast ? view.shape(x.shape()) : new long[0]);
    }
    return switch (view) {
      case View.Transpose it -> x.transposed(Lists.ints(it.order()));
      case View.InsertAxis it -> x.withUnitAxis(it.axis());
      case View.Section it -> SparseSlices.slice(x, it.box().toArray(Slice[]::new));
      case View.DropAxes it -> SparseShapes.squeeze(x, Lists.ints(it.axes()));
      case View.Broadcast it -> SparseShapes.broadcastTo(x, Lists.longs(it.extents()));
      case View.Reshape it -> SparseShapes.reshape(x, Lists.longs(it.extents()));
      case View.Roll it -> roll(x, it.shift(), it.axis());
      case View.Diagonal it -> SparseShapes.diagonal(x, it);
      case View.DiagonalMatrix it -> SparseShapes.diagonalMatrix(x, it.offset());
      case View.Triangle it -> SparseShapes.triangle(x, it.lower(), it.offset());
    };
  }

  private static SparseShard roll(SparseShard x, long shift, int axis) {
    long rest = x.extent(axis) - shift;
    return join(new Join(axis), List.of(x.slice(axis, rest, shift), x.slice(axis, 0, rest)));
  }

  public static SparseShard join(Join join, List<Value> operands) {
    expectAll(operands);
    return SparseShapes.concatenate(
        operands.stream().map(SparseShard.class::cast).toList(), join.axis());
  }

  public static Value gather(Gather gather, SparseShard x, DenseShard positions) {
    x.world().expectThroughout((x.weight() + Long.BYTES) * (double) positions.size());
    SparseShard taken = SparseSlices.take(x, gather.axis(), Splits.whole(positions).toLongArray());
    return taken.reshape(gather.shape(x.shape(), positions.shape()));
  }

  /**
   * Announces the operands' entries, as many times over as broadcasting to a shape repeats them.
   */
  private static void expectAll(List<? extends Value> operands, long... shape) {
    double elements = Arrays.stream(shape).asDoubleStream().reduce(1, (a, b) -> a * b);
    double bytes = 0;
    for (Value operand : operands) {
      double repeats =
          operand.isSparse() ? elements / Distributions.elements(operand.distribution()) : 1;
      bytes += ((Shard) operand).weight() * (repeats > 1 ? repeats : 1);
    }
    ((Shard) operands.getFirst()).world().expectThroughout(bytes);
  }
}
