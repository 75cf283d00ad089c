package dev.tartan.internal.exec.dense.rules;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.index.RunFiller;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.index.AlongAxis;
import dev.tartan.internal.exec.dense.index.Scattering;
import dev.tartan.internal.exec.dense.index.Taking;
import dev.tartan.internal.exec.dense.shape.Diagonals;
import dev.tartan.internal.exec.dense.shape.FlatRuns;
import dev.tartan.internal.exec.dense.shape.Joining;
import dev.tartan.internal.exec.dense.shape.Reshape;
import dev.tartan.internal.exec.dense.shape.Slicing;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.internal.exec.dense.shape.Stretching;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.Gather;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Scatter;
import dev.tartan.internal.op.View;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;

/** The rule for each primitive whose operands are all dense. */
public final class DenseRules {
  private static final long GRAIN = 1 << 14;

  private DenseRules() {}

  public static DenseShard create(RankWorld world, Create create) {
    Distribution distribution = create.distribution();
    return switch (create.source()) {
      case Create.Constant constant -> DenseShard.filled(world, distribution, constant.value());
      case Create.Eye eye ->
          eye(DenseShard.filled(world, distribution, Scalar.zero(create.dtype())), eye.offset());
      case Create.Draw draw -> generate(world, create, draw.next().get());
      case Create.Positions positions ->
          positions.byUser()
              ? world.fallible(() -> generate(world, create, positions.filler()))
              : generate(world, create, positions.filler());
    };
  }

  private static DenseShard generate(RankWorld world, Create create, RunFiller filler) {
    DenseShard shard = DenseShard.empty(world, create.distribution(), create.dtype());
    FlatRuns runs = new FlatRuns(create.distribution(), world.rank());
    long base = shard.array().address();
    int size = create.dtype().byteSize();
    Parallel.ranges(
        shard.array().size(),
        GRAIN,
        (from, to) ->
            runs.walk(
                from,
                to,
                (local, global, count) -> filler.fill(base + local * size, global, count)));
    return shard;
  }

  private static DenseShard eye(DenseShard zeros, long offset) {
    IndexRuns rows = zeros.distribution().indices(zeros.world().rank(), 0);
    IndexRuns columns = zeros.distribution().indices(zeros.world().rank(), 1);
    long shift = Math.clamp(offset, -zeros.extent(0), zeros.extent(1));
    long end = rows.countBelow(zeros.extent(1) - shift);
    for (long row = rows.countBelow(-shift); row < end; row++) {
      long column = rows.global(row) + shift;
      if (columns.contains(column)) {
        zeros.array().setLong(1, row, columns.countBelow(column));
      }
    }
    return zeros;
  }

  public static DenseShard view(View view, DenseShard x) {
    return KnownViews.note(view, x, rearranged(view, x));
  }

  private static DenseShard rearranged(View view, DenseShard x) {
    return switch (view) {
      case View.Transpose it -> x.transposed(Lists.ints(it.order()));
      case View.Section it -> Slicing.of(x, it.box().toArray(Slice[]::new));
      case View.InsertAxis it -> Stretching.insertAxis(x, it.axis());
      case View.DropAxes it -> Stretching.dropAxes(x, Lists.ints(it.axes()));
      case View.Broadcast it -> Stretching.to(x, Lists.longs(it.extents()));
      case View.Reshape it -> Reshape.of(x, Lists.longs(it.extents()));
      case View.Roll it -> Joining.roll(x, it.shift(), it.axis());
      case View.Diagonal it -> Diagonals.extract(x, it);
      case View.DiagonalMatrix it -> Diagonals.embed(x, it.offset());
      case View.Triangle it -> Diagonals.triangle(x, it.lower(), it.offset());
    };
  }

  public static DenseShard gather(Gather gather, DenseShard x, DenseShard positions) {
    DenseShard slice = gather.byLane() ? null : Taking.one(x, positions, gather.axis());
    if (slice != null) {
      return slice;
    }
    double results = (double) AxisLists.product(gather.shape(x.shape(), positions.shape()));
    x.world()
        .expectThroughout(
            Math.max(x.weight() + positions.weight(), results * x.dtype().byteSize()));
    return gather.byLane()
        ? AlongAxis.take(x, positions, gather.axis())
        : Taking.of(x, positions, gather.axis());
  }

  /** Returns the most that one rank may allocate for a scatter. */
  public static double scatterBytes(Shard table, Shard rows) {
    return table.weight() + rows.weight() * table.world().size();
  }

  public static DenseShard scatter(
      Scatter scatter, DenseShard table, DenseShard positions, DenseShard rows) {
    table.world().expectThroughout(scatterBytes(table, rows));
    return Splits.isLocal(table) && Splits.isLocal(positions) && Splits.isLocal(rows)
        ? Scattering.locally(table, positions, rows, scatter.combine())
        : Scattering.rows(table, positions, rows, scatter.combine());
  }
}
