package dev.tartan.layout.internal.tiles;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The partition of a joined axis that has one segment for each tuple of its factors' segments. */
final class SegmentProducts {
  private SegmentProducts() {}

  /** Returns the product, whose segments are numbered as the tuples are in row-major order. */
  static Segments of(List<Segments> factors) {
    return factors.stream().reduce(SegmentProducts::times).orElseGet(() -> Segments.ofSizes(1));
  }

  /** Returns the coarsest factors with these extents whose product is finer than a partition. */
  static List<Segments> factors(Segments joined, long[] extents) {
    List<Segments> factors = new ArrayList<>();
    Segments rest = joined;
    for (int i = 0; i + 1 < extents.length; i++) {
      // Seen as a matrix, equal rows share a segment, and so do equal columns.
      long width = rest.extent() / extents[i];
      Map<List<Long>, Integer> rows = new HashMap<>();
      Segments.Builder outer = new Segments.Builder();
      for (long row = 0; row < extents[i]; row++) {
        List<Long> runs = runs(rest, row * width, (row + 1) * width);
        outer.add(1, rows.computeIfAbsent(runs, _ -> rows.size()));
      }
      factors.add(outer.build());
      rest =
          rows.keySet().stream()
              .map(SegmentProducts::ofRuns)
              .reduce(Segments::refine)
              .orElseThrow();
    }
    if (extents.length > 0) {
      factors.add(rest);
    }
    return factors;
  }

  private static Segments times(Segments outer, Segments inner) {
    Segments.Builder product = new Segments.Builder();
    List<Long> runs = runs(inner, 0, inner.extent());
    for (long row = 0, rows; row < outer.extent(); row += rows) {
      rows = inner.count() == 1 ? outer.runEnd(row) - row : 1;
      long first = (long) outer.segmentOf(row) * inner.count();
      for (int i = 0; i < runs.size(); i += 2) {
        product.add(rows * runs.get(i), first + runs.get(i + 1));
      }
    }
    return product.build();
  }

  /** Returns the length and then the segment of each run in a range of indices. */
  private static List<Long> runs(Segments axis, long from, long to) {
    List<Long> runs = new ArrayList<>();
    for (long at = from, end; at < to; at = end) {
      end = Math.min(to, axis.runEnd(at));
      runs.add(end - at);
      runs.add((long) axis.segmentOf(at));
    }
    return runs;
  }

  private static Segments ofRuns(List<Long> runs) {
    Segments.Builder builder = new Segments.Builder();
    for (int i = 0; i < runs.size(); i += 2) {
      builder.add(runs.get(i), runs.get(i + 1));
    }
    return builder.build();
  }
}
