package dev.tartan.array.internal.sparse;

import dev.tartan.array.internal.Strided;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Entries gathered into groups of equal tuples. Within a group they keep their order.
 *
 * @param keys the distinct tuples, one for each group
 * @param order the entries, group after group; null if they lie that way already
 * @param bounds where each group starts in that order, and the end; null if every group has one
 */
public record Grouping(Pattern keys, @Nullable Indices order, @Nullable Indices bounds) {

  /** Groups tuples, sorting them unless they are in order. */
  public static Grouping of(Tuples tuples) {
    if (TupleSort.isStrictlySorted(tuples)) {
      return new Grouping(new Pattern(tuples), null, null);
    }
    TupleSort.Sorted sorted = TupleSort.sort(tuples);
    Tuples ordered = sorted.tuples();
    long count = ordered.count();
    Chunks chunks = Chunks.even(count);
    long[] offsets = chunks.offsets((from, to) -> countStarts(ordered, from, to));
    long groups = offsets[chunks.count()];
    if (groups == count) {
      return new Grouping(new Pattern(ordered), sorted.order(), null);
    }
    Indices starts = Indices.empty(groups + 1, count);
    chunks.run(
        chunk -> {
          long next = offsets[chunk];
          for (long i = chunks.from(chunk); next < offsets[chunk + 1]; i++) {
            starts.set(next, i);
            next += startsGroup(ordered, i) ? 1 : 0;
          }
        });
    starts.set(groups, count);
    return new Grouping(new Pattern(ordered.take(starts.range(0, groups))), sorted.order(), starts);
  }

  private static long countStarts(Tuples ordered, long from, long to) {
    long starts = 0;
    for (long i = from; i < to; i++) {
      starts += startsGroup(ordered, i) ? 1 : 0;
    }
    return starts;
  }

  private static boolean startsGroup(Tuples ordered, long i) {
    return i == 0 || ordered.compare(i - 1, ordered, i) != 0;
  }

  /** Where each group starts among the arranged entries, and then their count. */
  public Indices starts() {
    return bounds != null ? bounds : Indices.compute(keys.count() + 1, keys.count(), i -> i);
  }

  /** The entry that has a position among the arranged ones. */
  public long entry(long position) {
    return order == null ? position : order.get(position);
  }

  /** One value for each entry, rearranged group after group. */
  public Strided arrange(Strided values) {
    return order == null ? values : Values.take(values, order);
  }

  /** The number of each entry's group, in the entries' own order. */
  public Indices groupOfEntry() {
    Indices starts = starts();
    Indices groups = Indices.empty(starts.get(keys.count()), keys.count());
    Chunks.ofRows(starts, 1)
        .each(
            (from, to) -> {
              for (long group = from; group < to; group++) {
                for (long i = starts.get(group), end = starts.get(group + 1); i < end; i++) {
                  groups.set(entry(i), group);
                }
              }
            });
    return groups;
  }

  List<Strided> buffers() {
    Stream<Strided> lists = Stream.of(order, bounds).filter(Objects::nonNull).map(Indices::array);
    return Stream.concat(keys.buffers().stream(), lists).toList();
  }
}
