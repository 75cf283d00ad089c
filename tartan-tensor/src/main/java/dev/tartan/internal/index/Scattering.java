package dev.tartan.internal.index;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.Put;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.shape.Splits;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import org.jspecify.annotations.Nullable;

/** Sends rows to the ranks that own their positions, which apply them in the order of the list. */
public final class Scattering {
  private Scattering() {}

  /**
   * Returns a copy of {@code table} with row i of {@code rows} put or combined into the row at
   * position i, which is checked.
   */
  public static DenseTensor rows(
      DenseTensor table, DenseTensor positions, DenseTensor rows, @Nullable Monoid combine) {
    Communicator comm = table.world().comm();
    if (comm.size() == 1) {
      return table.withShard(updated(table, positions.shard(), rows.shard(), combine));
    }
    DenseTensor target = Splits.along(table, 0);
    DenseTensor listed = Splits.along(positions, 0);
    Distribution beside =
        Distribution.replicated(listed.distribution().mesh(), rows.shape())
            .with(0, listed.distribution().placement(0));
    long[] boundaries = target.distribution().placement(0).boundaries();
    Routing routing = Routing.byPosition(comm, listed.shard(), boundaries);
    Strided where = routing.send(listed.shard());
    Strided what = routing.send(rows.redistribute(beside).shard());
    IndexRuns mine = target.distribution().indices(comm.rank(), 0);
    return target.withShard(
        comm.agree(() -> updated(target, Taking.local(where, mine), what, combine)));
  }

  private static Strided updated(
      DenseTensor table, Strided positions, Strided rows, @Nullable Monoid combine) {
    Strided copy = table.shard().copy();
    Put.rows(copy, positions, rows, combine);
    return copy;
  }
}
