package dev.tartan.array.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;

/** Entries on their way to becoming a block: in any order, and possibly repeated. */
public record EntryList(Tuples tuples, Strided values) {

  /** Makes the values contiguous. */
  public EntryList {
    values = values.contiguous();
  }

  /** A block's entries. */
  public static EntryList of(SparseBlock block) {
    return new EntryList(block.tuples(), block.values());
  }

  /** Lists of one shape, end to end, with their values cast. */
  public static EntryList join(List<EntryList> lists, DType dtype) {
    return new EntryList(
        SparseBlocks.joinTuples(lists.stream().map(EntryList::tuples).toList()),
        Values.join(lists.stream().map(EntryList::values).toList(), dtype));
  }

  /** The number of entries. */
  public long count() {
    return tuples.count();
  }

  /** The block of these entries, which must be distinct. */
  public SparseBlock toBlock() {
    return SparseBlocks.of(tuples, values);
  }

  /** The same values at other coordinates. */
  public EntryList map(UnaryOperator<Tuples> move) {
    return new EntryList(move.apply(tuples), values);
  }

  /** The same entries with the coordinates on one axis mapped into a new extent. */
  public EntryList mapAxis(int axis, long extent, LongUnaryOperator move) {
    return new EntryList(tuples.mapAxis(axis, extent, move), values);
  }

  /** The entries at the given positions. */
  public EntryList take(Indices positions) {
    return new EntryList(tuples.take(positions), Values.take(values, positions));
  }

  /** A view of the entries from {@code from} up to {@code to}. */
  public EntryList range(long from, long to) {
    return new EntryList(tuples.range(from, to), values.slice(0, from, to));
  }

  /** The entries whose positions in this list pass a test. */
  public EntryList where(LongPredicate test) {
    Indices passed = Indices.where(count(), test);
    return passed.size() == count() ? this : take(passed);
  }

  /** The entries whose coordinates on one axis pass a test. */
  public EntryList where(int axis, LongPredicate test) {
    Indices coordinates = tuples.axis(axis);
    return where(i -> test.test(coordinates.get(i)));
  }

  /** The entries with a new axis of extent 1. */
  public EntryList insertAxis(int axis) {
    List<Indices> axes = new ArrayList<>(tuples.axes());
    axes.add(axis, Indices.zeros(count(), 1));
    long[] shape = new long[axes.size()];
    for (int a = 0; a < shape.length; a++) {
      shape[a] = a == axis ? 1 : tuples.extent(a < axis ? a : a - 1);
    }
    return new EntryList(new Tuples(shape, axes, count()), values);
  }

  /** The entries, each repeated along the axes that NumPy's broadcasting adds or stretches. */
  public EntryList broadcastTo(long[] shape) {
    EntryList result = this;
    while (result.tuples.ndim() < shape.length) {
      result = result.insertAxis(0);
    }
    for (int axis = 0; axis < shape.length; axis++) {
      long extent = shape[axis];
      if (result.tuples.extent(axis) != extent) {
        long count = AxisLists.product(result.count(), extent);
        Indices along = Indices.compute(count, extent, i -> i % extent);
        EntryList repeated = result.take(Indices.compute(count, count, i -> i / extent));
        result = new EntryList(repeated.tuples.withAxis(axis, extent, along), repeated.values);
      }
    }
    return result;
  }

  /** NumPy's {@code take} along an axis: slice i of the result is slice {@code indices[i]}. */
  public EntryList pick(int axis, Indices indices) {
    long[] extent = {tuples.extent(axis)};
    Grouping wanted = Grouping.of(new Tuples(extent, List.of(indices), indices.size()));
    Indices wantedStarts = wanted.starts();
    Indices groups = wanted.keys().find(tuples.select(axis));
    Indices hits = Indices.where(count(), i -> groups.get(i) >= 0);
    Indices starts = Indices.zeros(hits.size() + 1, Long.MAX_VALUE);
    for (long hit = 0; hit < hits.size(); hit++) {
      long group = groups.get(hits.get(hit));
      starts.set(hit + 1, starts.get(hit) + wantedStarts.get(group + 1) - wantedStarts.get(group));
    }
    Indices hitOfCopy = Indices.compute(hits.size(), hits.size(), hit -> hit).repeat(starts);
    Indices slices =
        Indices.compute(
            hitOfCopy.size(),
            indices.size(),
            copy -> {
              long hit = hitOfCopy.get(copy);
              return wanted.entry(
                  wantedStarts.get(groups.get(hits.get(hit))) + copy - starts.get(hit));
            });
    return take(hits.take(hitOfCopy)).map(copies -> copies.withAxis(axis, indices.size(), slices));
  }
}
