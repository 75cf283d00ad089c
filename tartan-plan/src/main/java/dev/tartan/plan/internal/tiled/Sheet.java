package dev.tartan.plan.internal.tiled;

import dev.tartan.layout.internal.tiles.Tiling;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;

/**
 * Output tiles that one matrix product gives: all where some rows meet some columns, summed over
 * the same links. Joining tiles so lets small ones run at the speed of large ones.
 */
record Sheet(List<Integer> rows, List<Integer> columns, BitSet links) {
  /**
   * A product of this many rows and columns runs near full speed, and its copies take a few MiB.
   */
  private static final double SIDE = 768;

  /** So many terms of the sums are copied at a time. */
  private static final double DEPTH = 320;

  /** With no more columns than this, copying the left term's tiles takes as long as multiplying. */
  private static final long THIN = 16;

  /** A tile of this many entries repays a product of its own. */
  private static final double LARGE_TILE = 1 << 12;

  /** One output tile, or the part of its sum that one rank computes. */
  record Cell(int row, int column, BitSet links) {}

  /** Joins cells into the largest sheets in which all rows have the same columns. */
  static List<Sheet> joining(List<Cell> cells) {
    Map<BitSet, Map<Integer, List<Integer>>> byLinks = new LinkedHashMap<>();
    for (Cell cell : cells) {
      byLinks
          .computeIfAbsent(cell.links, _ -> new TreeMap<>())
          .computeIfAbsent(cell.row, _ -> new ArrayList<>())
          .add(cell.column);
    }
    List<Sheet> sheets = new ArrayList<>();
    byLinks.forEach(
        (links, columnsByRow) -> {
          Map<List<Integer>, List<Integer>> rowsByColumns = new LinkedHashMap<>();
          columnsByRow.forEach(
              (row, columns) ->
                  rowsByColumns
                      .computeIfAbsent(columns.stream().sorted().toList(), _ -> new ArrayList<>())
                      .add(row));
          rowsByColumns.forEach((columns, rows) -> sheets.add(new Sheet(rows, columns, links)));
        });
    return sheets;
  }

  long batchSize(BlockProduct product) {
    return product.batch.size(product.left.segments(rows.getFirst()));
  }

  long height(BlockProduct product) {
    return rows.stream().mapToLong(product.left::size).sum();
  }

  long width(BlockProduct product) {
    return columns.stream().mapToLong(product.right::size).sum();
  }

  /** Returns whether the left term's tiles are better multiplied one by one, where they lie. */
  private boolean isThin(BlockProduct product) {
    double entries = (double) batchSize(product) * height(product) * product.linkSize(links);
    return width(product) <= THIN && entries >= LARGE_TILE * rows.size() * links.cardinality();
  }

  double products(BlockProduct product) {
    return (double) batchSize(product) * height(product) * width(product) * product.linkSize(links);
  }

  /**
   * Cuts it into sheets of a handy size, whose number is a multiple of {@code multiple} if it can
   * be.
   */
  List<Sheet> cut(BlockProduct product, int multiple) {
    double side = SIDE / Math.sqrt((double) batchSize(product));
    int down =
        isThin(product)
            ? rows.size()
            : (int) Math.min(rows.size(), Math.ceil(height(product) / side));
    int across = (int) Math.min(columns.size(), Math.ceil(width(product) / side));
    while ((long) down * across % multiple != 0
        && (down < rows.size() || across < columns.size())) {
      if (across == columns.size()
          || (down < rows.size() && height(product) / down >= width(product) / across)) {
        down++;
      } else {
        across++;
      }
    }
    List<Sheet> sheets = new ArrayList<>();
    List<List<Integer>> columnGroups = groups(columns, product.right::size, across);
    for (List<Integer> some : groups(rows, product.left::size, down)) {
      columnGroups.forEach(others -> sheets.add(new Sheet(some, others, links)));
    }
    return sheets;
  }

  /** Returns the links in groups that are copied and multiplied together. */
  List<List<Integer>> slabs(BlockProduct product) {
    double depth = DEPTH / Math.sqrt((double) batchSize(product));
    int count =
        isThin(product)
            ? links.cardinality()
            : (int) Math.min(links.cardinality(), Math.ceil(product.linkSize(links) / depth));
    return groups(links.stream().boxed().toList(), product::linkSize, count);
  }

  private static List<List<Integer>> groups(
      List<Integer> items, IntToLongFunction size, int count) {
    if (count == 1) {
      return List.of(items);
    }
    if (count == items.size()) {
      return items.stream().map(List::of).toList();
    }
    int[] shares = Tiling.shares(items.stream().mapToDouble(size::applyAsLong).toArray(), count);
    Map<Integer, List<Integer>> groups = new TreeMap<>();
    for (int i = 0; i < shares.length; i++) {
      groups.computeIfAbsent(shares[i], _ -> new ArrayList<>()).add(items.get(i));
    }
    return List.copyOf(groups.values());
  }
}
