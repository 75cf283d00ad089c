package dev.tartan.internal.exec.dense.rules;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.reduce.Folds;
import dev.tartan.array.internal.reduce.Reducer;
import dev.tartan.array.internal.reduce.Scans;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.exec.common.MeshComms;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Scan;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;

/**
 * Running sums and products. Along a cut axis, each rank totals its block, learns the total of the
 * blocks before it, and scans from there.
 */
public final class Cumulative {
  private final Op op;
  private final int axis;
  private final RankWorld world;
  private final Distribution distribution;
  private final Strided shard;
  private final DType dtype;

  private Cumulative(Op op, DenseShard blocks, int axis) {
    this.op = op;
    this.axis = axis;
    world = blocks.world();
    distribution = blocks.distribution();
    shard = blocks.array();
    dtype = Reducer.accumulatorType(shard.dtype());
  }

  /** Scans with ADD or MULTIPLY. A cyclic axis comes back in even blocks. Collective. */
  public static DenseShard of(Scan scan, DenseShard x) {
    Cumulative cumulative =
        new Cumulative(scan.op(), x.movedTo(inBlocks(x.distribution(), scan.axis())), scan.axis());
    Strided running = cumulative.scan();
    return scan.includeInitial()
        ? cumulative.withInitial(running, distribution(scan, x.distribution()))
        : new DenseShard(x.world(), cumulative.distribution, running);
  }

  /** Returns where the result lies. With an initial element, the first block grows by one. */
  public static Distribution distribution(Scan scan, Distribution source) {
    Distribution blocks = inBlocks(source, scan.axis());
    long[] boundaries = blocks.placement(scan.axis()).boundaries();
    for (int i = 1; i < boundaries.length; i++) {
      boundaries[i]++;
    }
    return scan.includeInitial() ? Distributions.reblock(blocks, scan.axis(), boundaries) : blocks;
  }

  private static Distribution inBlocks(Distribution source, int axis) {
    return source.placement(axis).kind() == Placement.Kind.CYCLIC
        ? Distributions.reblock(source, axis, source.extent(axis))
        : source;
  }

  private Strided scan() {
    Strided out = world.newShard(dtype, distribution);
    Placement placement = distribution.placement(axis);
    if (placement.parts() == 1) {
      Scans.scan(op, shard, axis, null, out);
      return out;
    }
    Strided carry = total();
    Communicator group = MeshComms.along(world, distribution.mesh(), placement.meshAxes());
    boolean inexactProduct = op == Op.MULTIPLY && !IntegerLimits.isIntegral(dtype);
    if (inexactProduct && !group.allReduce(isInRange(carry), Monoid.AND)) {
      scanInTurn(group, carry, out);
    } else {
      scanFrom(group.exscan(carry, op == Op.ADD ? Monoid.SUM : Monoid.PRODUCT), out);
    }
    return out;
  }

  private Strided total() {
    Strided total = Folds.fold(op, Expression.of(shard, dtype), dtype, axis);
    if (op == Op.ADD && shard.extent(axis) == 0) {
      // Only this zero leaves the other one's sign alone.
      total.fill(-0.0);
    }
    return total;
  }

  /** A block's product may overflow or vanish where the running product would not. */
  private static boolean isInRange(Strided products) {
    Strided ones = Ufunc.apply(Op.MULTIPLY, products, Ufunc.apply(Op.RECIPROCAL, products));
    Strided finite = Ufunc.apply(Op.ISFINITE, ones).reshape(ones.size());
    return Folds.fold(Op.LOGICAL_AND, finite, 0).getLong(0) != 0;
  }

  private void scanInTurn(Communicator group, Strided carry, Strided out) {
    if (group.rank() > 0) {
      group.receiveInto(carry, group.rank() - 1);
    }
    scanFrom(carry, out);
    if (group.rank() + 1 < group.size()) {
      if (out.extent(axis) > 0) {
        carry.copyFrom(out.slice(axis, -1, Long.MAX_VALUE));
      }
      group.send(carry, group.rank() + 1);
    }
  }

  private void scanFrom(Strided carry, Strided out) {
    boolean first = distribution.indices(world.rank(), axis).first() == 0;
    Scans.scan(op, shard, axis, first ? null : carry, out);
  }

  private DenseShard withInitial(Strided running, Distribution longer) {
    Strided out = world.newShard(dtype, longer);
    long initial = out.extent(axis) - running.extent(axis);
    out.slice(axis, 0, initial).copyFrom(Folds.identity(op, dtype));
    out.slice(axis, initial, Long.MAX_VALUE).copyFrom(running);
    return new DenseShard(world, longer, out);
  }
}
