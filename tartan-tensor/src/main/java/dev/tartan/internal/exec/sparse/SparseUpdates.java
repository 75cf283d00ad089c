package dev.tartan.internal.exec.sparse;

import static dev.tartan.array.DType.INT64;

import dev.tartan.array.Duplicates;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Grouping;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.array.internal.sparse.Values;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Convert;
import dev.tartan.internal.op.Scatter;
import dev.tartan.internal.op.Storage;
import dev.tartan.internal.op.Update;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Supplier;

/**
 * The rules that write into a sparse tensor, at a cost that follows the entries. Only the new
 * entries move, and the result keeps the target's distribution and fill. All of it is collective.
 */
public final class SparseUpdates {
  private SparseUpdates() {}

  public static SparseShard update(Update update, SparseShard target, Value values) {
    SparseShard given = announced(target, values, target.fill());
    List<Slice> box = update.box();
    EntryList entries = SparseAssembly.primaryEntries(given);
    for (int axis = 0; axis < box.size(); axis++) {
      Slice slice = box.get(axis);
      entries = entries.mapAxis(axis, target.extent(axis), i -> slice.start() + i * slice.step());
    }
    EntryList arrived = EntryRouting.deliver(target.world()::meet, entries, target.distribution());
    Tuples old = target.globalTuples();
    return replaced(target, entry -> isInside(old, entry, box), arrived);
  }

  private static boolean isInside(Tuples tuples, long entry, List<Slice> box) {
    for (int axis = 0; axis < box.size(); axis++) {
      if (!SparseSlices.selects(box.get(axis), tuples.axis(axis).get(entry))) {
        return false;
      }
    }
    return true;
  }

  public static SparseShard scatter(
      Scatter scatter, SparseShard table, DenseShard positions, Value rows) {
    Monoid combine = scatter.combine();
    Scalar absent = combine == null ? table.fill() : Scalar.identityOf(combine, table.dtype());
    SparseShard given = announced(table, rows, absent);
    RankWorld world = table.world();
    world.expectThroughout(positions.weight());
    // Blocks in the order of the ranks make the entries arrive in the order of their rows.
    SparseShard ordered = given.movedTo(Distribution.split(world.size(), 0, rows.shape()));
    Indices targets = Indices.of(DenseShard.of(positions.resplit(0)).array());
    EntryList numbered = ordered.globalEntries();
    Indices named = targets.take(ordered.block().tuples().axis(0));
    EntryList entries = numbered.map(tuples -> tuples.withAxis(0, table.extent(0), named));
    EntryList arrived = EntryRouting.deliver(world::meet, entries, table.distribution());
    if (combine != null) {
      return combined(table, arrived, combine, scatter.mayFail());
    }
    Strided numbers = numbered.tuples().axis(0).array().as(INT64);
    Indices sources =
        Indices.of(
            EntryRouting.deliver(
                    world::meet, new EntryList(entries.tuples(), numbers), table.distribution())
                .values());
    long first = ordered.distribution().indices(world.rank(), 0).first();
    SparseBlock last = lastRows(table, targets, first);
    Indices winners = Indices.of(last.values());
    Indices claims = last.pattern().find(arrived.tuples().select(0));
    Indices overwritten = last.pattern().find(table.globalTuples().select(0));
    return replaced(
        table,
        entry -> overwritten.get(entry) >= 0,
        arrived.where(entry -> winners.get(claims.get(entry)) == sources.get(entry)));
  }

  /** For each of this rank's rows of the table that is named, the last new row that names it. */
  private static SparseBlock lastRows(SparseShard table, Indices targets, long first) {
    Tuples named = new Tuples(new long[] {table.extent(0)}, List.of(targets), targets.size());
    Indices numbers = Indices.compute(targets.size(), Long.MAX_VALUE, i -> first + i);
    Distribution rows =
        Distributions.dropAxes(table.distribution(), AxisLists.range(1, table.ndim()));
    EntryList claims =
        EntryRouting.deliver(table.world()::meet, new EntryList(named, numbers.array()), rows);
    return SparseBlocks.of(claims.tuples(), claims.values(), Duplicates.LAST);
  }

  private static SparseShard combined(
      SparseShard table, EntryList arrived, Monoid combine, boolean mayFail) {
    Supplier<SparseBlock> work =
        () -> {
          EntryList fresh = local(table, arrived);
          SparseBlock old = table.block();
          Tuples touched = Grouping.of(fresh.tuples()).keys().tuples();
          Strided before = Values.take(old.values(), old.pattern().find(touched), table.fill());
          EntryList terms =
              EntryList.join(List.of(new EntryList(touched, before), fresh), table.dtype());
          SparseBlock sums = SparseBlocks.of(terms.tuples(), terms.values(), combine);
          return overlaid(EntryList.of(old), EntryList.of(sums));
        };
    RankWorld world = table.world();
    return SparseShard.compute(
        world, table.distribution(), table.fill(), mayFail ? () -> world.fallible(work) : work);
  }

  private static SparseShard replaced(
      SparseShard target, LongPredicate dropped, EntryList arrived) {
    return SparseShard.compute(
        target.world(),
        target.distribution(),
        target.fill(),
        () ->
            overlaid(EntryList.of(target.block()).where(dropped.negate()), local(target, arrived)));
  }

  private static SparseBlock overlaid(EntryList below, EntryList above) {
    EntryList both = EntryList.join(List.of(below, above), below.values().dtype());
    return SparseBlocks.of(both.tuples(), both.values(), Duplicates.LAST);
  }

  private static EntryList local(SparseShard target, EntryList global) {
    int rank = target.world().rank();
    return global.map(all -> ShardCoordinates.toLocal(all, target.distribution(), rank).narrowed());
  }

  /** Returns the values with a given fill, and announces the memory that writing them takes. */
  private static SparseShard announced(SparseShard target, Value values, Scalar fill) {
    SparseShard given =
        values instanceof SparseShard sparse && sparse.fill().sameNumber(fill)
            ? sparse
            : (SparseShard) new Convert(Storage.SPARSE, fill).on(values.toDense());
    target.world().expectThroughout(target.weight() + given.weight());
    return given;
  }
}
