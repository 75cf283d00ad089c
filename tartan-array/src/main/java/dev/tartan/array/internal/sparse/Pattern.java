package dev.tartan.array.internal.sparse;

import dev.tartan.array.internal.Strided;
import java.util.List;

/**
 * Where a block's entries lie: distinct tuples in row-major order. Blocks that differ only in their
 * values share a pattern, and with it the forms derived from it.
 */
public final class Pattern {
  private final Tuples tuples;
  private final DerivedForms forms;

  /** The caller vouches that the tuples are distinct and in row-major order. */
  public Pattern(Tuples tuples) {
    this.tuples = tuples;
    this.forms = new DerivedForms(buffers());
  }

  /** The coordinates. */
  public Tuples tuples() {
    return tuples;
  }

  /** The number of entries. */
  public long count() {
    return tuples.count();
  }

  /** The entries grouped by their coordinates on some axes. Cached. */
  public Grouping groupBy(int... axes) {
    if (axes.length == tuples.ndim() && AxisLists.isLeading(axes)) {
      return new Grouping(this, null, null);
    }
    return forms.get("groups", axes, () -> Grouping.of(tuples.select(axes)), Grouping::buffers);
  }

  /** The shortest range of indices that holds some coordinates. */
  public record Span(long from, long to) {}

  /** The span of the entries along one axis. Cached. */
  public Span span(int axis) {
    return forms.get("span", new int[] {axis}, () -> findSpan(tuples.axis(axis)), _ -> List.of());
  }

  private static Span findSpan(Indices coordinates) {
    long from = coordinates.size() == 0 ? 0 : Long.MAX_VALUE;
    long to = 0;
    for (long entry = 0; entry < coordinates.size(); entry++) {
      from = Math.min(from, coordinates.get(entry));
      to = Math.max(to, coordinates.get(entry) + 1);
    }
    return new Span(from, to);
  }

  /** For each entry, the number of its group in {@link #groupBy}. Cached. */
  Indices groupNumbers(int[] axes) {
    Grouping groups = groupBy(axes);
    return forms.get("group numbers", axes, groups::groupOfEntry, Indices::buffers);
  }

  /** Each entry's row-major position over some axes, whose size must fit a long. Cached. */
  public Indices linear(int... axes) {
    return axes.length == 1
        ? tuples.axis(axes[0])
        : forms.get("linear", axes, () -> tuples.select(axes).linear(), Indices::buffers);
  }

  /**
   * Where each row starts, empty rows included, and then the count: the row pointers of CSR, with
   * the leading axes as the row. Cached.
   */
  Indices rowStarts(int leadingAxes) {
    int[] axes = AxisLists.range(0, leadingAxes);
    return forms.get("row starts", axes, () -> findRowStarts(axes), Indices::buffers);
  }

  private Indices findRowStarts(int[] axes) {
    Tuples rowTuples = tuples.select(axes);
    long rows = rowTuples.capacity();
    Indices starts = Indices.empty(Math.max(rows, rows + 1), count());
    if (axes.length == 0) {
      starts.set(0, 0);
      starts.set(1, count());
      return starts;
    }
    Indices rowOfEntry = rowTuples.linear();
    Chunks.each(
        count() + 1,
        (from, to) -> {
          long row = from == 0 ? 0 : rowOfEntry.get(from - 1) + 1;
          for (long entry = from; entry < to; entry++) {
            for (long last = entry < count() ? rowOfEntry.get(entry) : rows; row <= last; row++) {
              starts.set(row, entry);
            }
          }
        });
    return starts;
  }

  /**
   * The position of each query among the entries. An absent one gives {@code -p - 1}, where p is
   * the position that it would take. Queries that are in order cost a merge, not a search each.
   */
  public Indices find(Tuples queries) {
    tuples.requireLive();
    queries.requireLive();
    Indices found = Indices.empty(queries.count(), count());
    Chunks.even(queries.count(), 4)
        .each(
            (from, to) -> {
              long position = 0;
              for (long query = from; query < to; query++) {
                position = lowerBound(queries, query, position);
                boolean present =
                    position < count() && tuples.compare(position, queries, query) == 0;
                found.set(query, present ? position : ~position);
              }
            });
    return found;
  }

  /** Gallops forward from the hint, or bisects what lies before it. */
  private long lowerBound(Tuples queries, long query, long hint) {
    long low = 0;
    long high = hint - 1;
    if (hint == 0 || tuples.compare(hint - 1, queries, query) < 0) {
      low = hint;
      high = hint;
      for (long step = 1; high < count() && tuples.compare(high, queries, query) < 0; step *= 2) {
        low = high + 1;
        high = Math.min(count(), high + step);
      }
    }
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (tuples.compare(middle, queries, query) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** The entries at ascending positions. */
  public Pattern take(Indices positions) {
    return positions.size() == count() ? this : new Pattern(tuples.take(positions));
  }

  /** The arrays that hold the coordinates. */
  public List<Strided> buffers() {
    return tuples.buffers();
  }
}
