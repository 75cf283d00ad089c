package dev.tartan.internal.exec.dense.index;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.Put;
import dev.tartan.array.internal.index.Take;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.internal.op.Scatter;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends rows to the ranks that own their positions, which apply them in the order of the list. */
public final class Scattering {
  private Scattering() {}

  /**
   * Returns a copy of {@code table} with row i of {@code rows} put or combined into the row at
   * position i, which is checked.
   */
  public static DenseShard rows(
      DenseShard table, DenseShard positions, DenseShard rows, @Nullable Monoid combine) {
    RankWorld world = table.world();
    if (world.size() == 1) {
      return locally(table, positions, rows, combine);
    }
    DenseShard target = Splits.along(table, 0);
    long[] boundaries = target.distribution().placement(0).boundaries();
    Strided where;
    Strided what;
    if (Splits.isLocal(positions) && Splits.isLocal(rows)) {
      Strided own = Routing.own(world, positions.array(), boundaries);
      where = Take.slices(positions.array(), 0, own);
      what = Take.slices(rows.array(), 0, own);
    } else {
      DenseShard listed = Splits.along(positions, 0);
      Distribution beside =
          Distribution.replicated(listed.distribution().mesh(), rows.shape())
              .with(0, listed.distribution().placement(0));
      Routing routing = Routing.byPosition(world, listed.array(), boundaries);
      where = routing.send(listed.array());
      what = routing.send(rows.movedTo(beside).array());
    }
    IndexRuns mine = target.distribution().indices(world.rank(), 0);
    return updated(target, Taking.local(where, mine), what, combine);
  }

  /** As {@link #rows}, for operands that every rank holds whole. The result is whole too. */
  public static DenseShard locally(
      DenseShard table, DenseShard positions, DenseShard rows, @Nullable Monoid combine) {
    return updated(table, positions.array(), rows.array(), combine);
  }

  private static DenseShard updated(
      DenseShard table, Strided positions, Strided rows, @Nullable Monoid combine) {
    Supplier<DenseShard> update =
        () -> {
          Strided copy = table.array().copy();
          Put.rows(copy, positions, rows, combine);
          return table.withArray(copy);
        };
    return new Scatter(combine).mayFail() ? table.world().fallible(update) : update.get();
  }
}
