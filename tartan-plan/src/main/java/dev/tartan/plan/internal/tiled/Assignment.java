package dev.tartan.plan.internal.tiled;

import dev.tartan.layout.internal.tiles.Tiling;
import dev.tartan.plan.internal.cost.Cost;
import dev.tartan.plan.internal.cost.Machine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Says which rank computes what of a product, which tiles it needs, and what that costs. */
public final class Assignment {
  private final BlockProduct product;
  private final TiledProblem problem;
  private final Tiling result;
  private final boolean splitsSums;
  private final List<List<Sheet>> sheets = new ArrayList<>();
  private final int[][] leftTiles;
  private final int[][] rightTiles;
  private final int[][] outputTiles;
  private final long[] sent;
  private final long[] received;
  private final double[] flops;
  private final double[] copied;
  private final double[] panels;

  private Assignment(
      BlockProduct product,
      TiledProblem problem,
      Tiling result,
      List<Sheet.Cell> cells,
      boolean splitsSums) {
    this.product = product;
    this.problem = problem;
    this.result = result;
    this.splitsSums = splitsSums;
    int ranks = result.ranks();
    this.leftTiles = new int[ranks][];
    this.rightTiles = new int[ranks][];
    this.outputTiles = new int[ranks][];
    this.sent = new long[ranks];
    this.received = new long[ranks];
    this.flops = new double[ranks];
    this.copied = new double[ranks];
    this.panels = new double[ranks];
    List<Map<Integer, Sheet.Cell>> byRank = spread(cells);
    for (int rank = 0; rank < ranks; rank++) {
      assign(rank, byRank.get(rank));
    }
  }

  /**
   * Returns the quicker of two ways, among those that fit. Either an output tile's owner fetches
   * all that it sums, or the left term, which is the larger, stays where it is and partial sums
   * move.
   */
  static Assignment best(BlockProduct product, TiledProblem problem) {
    List<Sheet.Cell> cells = new ArrayList<>();
    for (int tile = 0; tile < product.result.count(); tile++) {
      int[] segments = product.segments(tile);
      int row = product.left.lineOf(segments);
      int column = product.right.lineOf(segments);
      BitSet links = (BitSet) product.left.links(row).clone();
      links.and(product.right.links(column));
      cells.add(new Sheet.Cell(row, column, links));
    }
    Tiling result = byCost(product, cells, problem.machine().ranks());
    Assignment whole = new Assignment(product, problem, result, cells, false);
    if (result.ranks() == 1 || problem.fixedOrder()) {
      return whole;
    }
    Comparator<Assignment> byExcess =
        Comparator.comparingDouble(
            each -> Math.max(each.peakBytes(), (double) problem.memoryBytes()));
    return Collections.min(
        List.of(whole, new Assignment(product, problem, result, cells, true)),
        byExcess.thenComparingDouble(Assignment::seconds));
  }

  /** Gives each rank the tiles of consecutive rows, with about as much arithmetic as the others. */
  private static Tiling byCost(BlockProduct product, List<Sheet.Cell> cells, int ranks) {
    int[] owners = new int[cells.size()];
    if (ranks > 1) {
      List<Integer> order =
          IntStream.range(0, owners.length)
              .boxed()
              .sorted(Comparator.comparingInt(t -> cells.get(t).row()))
              .toList();
      double[] costs =
          order.stream()
              .mapToDouble(
                  t -> (double) product.result.size(t) * product.linkSize(cells.get(t).links()))
              .toArray();
      int[] shares = Tiling.shares(costs, ranks);
      for (int i = 0; i < shares.length; i++) {
        owners[order.get(i)] = shares[i];
      }
    }
    return new Tiling(product.result, ranks, owners);
  }

  /** Returns what each rank computes, by output tile. */
  private List<Map<Integer, Sheet.Cell>> spread(List<Sheet.Cell> cells) {
    List<Map<Integer, Sheet.Cell>> byRank = new ArrayList<>();
    IntStream.range(0, result.ranks()).forEach(_ -> byRank.add(new LinkedHashMap<>()));
    Map<Integer, Map<Integer, BitSet>> holders = new HashMap<>();
    for (int tile = 0; tile < cells.size(); tile++) {
      Sheet.Cell cell = cells.get(tile);
      Map<Integer, BitSet> shares =
          splitsSums
              ? holders.computeIfAbsent(cell.row(), this::linksByHolder)
              : Map.of(result.owner(tile), cell.links());
      for (Map.Entry<Integer, BitSet> share : shares.entrySet()) {
        BitSet links = (BitSet) share.getValue().clone();
        links.and(cell.links());
        if (!links.isEmpty()) {
          byRank.get(share.getKey()).put(tile, new Sheet.Cell(cell.row(), cell.column(), links));
        }
      }
    }
    return byRank;
  }

  private Map<Integer, BitSet> linksByHolder(int row) {
    BlockProduct.Side left = product.left;
    Map<Integer, BitSet> links = new TreeMap<>();
    for (int link : left.links(row).stream().toArray()) {
      int holder = left.term.tiling().owner(left.tile(left.segments(row, link)).tile());
      links.computeIfAbsent(holder, _ -> new BitSet()).set(link);
    }
    return links;
  }

  private void assign(int rank, Map<Integer, Sheet.Cell> cells) {
    List<Sheet.Cell> own = List.copyOf(cells.values());
    leftTiles[rank] = fetched(rank, product.left, own, Sheet.Cell::row);
    rightTiles[rank] = fetched(rank, product.right, own, Sheet.Cell::column);
    outputTiles[rank] =
        cells.keySet().stream().mapToInt(t -> t).filter(t -> result.owner(t) != rank).toArray();
    for (int tile : outputTiles[rank]) {
      // A partial sum is held once where it is computed, and once more to be sent.
      sent[rank] += 2 * product.result.size(tile);
      received[result.owner(tile)] += product.result.size(tile);
    }
    List<Sheet> cut = sheets(own);
    sheets.add(cut);
    for (Sheet sheet : cut) {
      double batch = (double) sheet.batchSize(product);
      double height = (double) sheet.height(product);
      double width = (double) sheet.width(product);
      double depth =
          sheet.slabs(product).stream()
              .mapToDouble(slab -> slab.stream().mapToDouble(product::linkSize).sum())
              .max()
              .orElseThrow();
      flops[rank] += sheet.products(product) * product.flopsPerProduct();
      copied[rank] += batch * (height * width + (height + width) * product.linkSize(sheet.links()));
      panels[rank] = Math.max(panels[rank], batch * (height * width + (height + width) * depth));
    }
    panels[rank] *= Math.min(cut.size(), problem.machine().threads());
  }

  private List<Sheet> sheets(List<Sheet.Cell> cells) {
    if (problem.fixedOrder()) {
      return cells.stream()
          .map(c -> new Sheet(List.of(c.row()), List.of(c.column()), c.links()))
          .toList();
    }
    List<Sheet> joined = Sheet.joining(cells);
    int threads = problem.machine().threads();
    double share = joined.stream().mapToDouble(each -> each.products(product)).sum() / threads;
    double large = Math.max(share / 2, Batch.PRODUCTS_PER_THREAD);
    return joined.stream()
        .flatMap(each -> each.cut(product, each.products(product) > large ? threads : 1).stream())
        .toList();
  }

  /** Returns the tiles of a term that a rank reads but does not own, and counts their traffic. */
  private int[] fetched(
      int rank, BlockProduct.Side side, List<Sheet.Cell> cells, ToIntFunction<Sheet.Cell> line) {
    Tiling tiling = side.term.tiling();
    if (tiling.ranks() == 1 || side.term.isOne()) {
      return new int[0];
    }
    Map<Integer, BitSet> read = new HashMap<>();
    cells.forEach(
        cell -> read.computeIfAbsent(line.applyAsInt(cell), _ -> new BitSet()).or(cell.links()));
    BitSet tiles = new BitSet();
    read.forEach(
        (each, links) ->
            links.stream().forEach(link -> tiles.set(side.tile(side.segments(each, link)).tile())));
    int[] foreign = tiles.stream().filter(tile -> tiling.owner(tile) != rank).toArray();
    for (int tile : foreign) {
      received[rank] += tiling.structure().size(tile);
      sent[tiling.owner(tile)] += tiling.structure().size(tile);
    }
    return foreign;
  }

  public Tiling result() {
    return result;
  }

  /** Returns whether several ranks may add to one output tile. */
  public boolean splitsSums() {
    return splitsSums;
  }

  /**
   * Returns, by rank, the tiles of the left term that it fetches. The caller must not change them.
   */
  public int[][] leftTiles() {
    return leftTiles;
  }

  /** As {@link #leftTiles}, for the right term. */
  public int[][] rightTiles() {
    return rightTiles;
  }

  /** Returns the tiles of other ranks of which one computes a partial sum, in order. */
  public int[] partialSums(int rank) {
    return outputTiles[rank].clone();
  }

  /** Works out a rank's matrix products, the largest first. */
  public List<Batch> batches(int rank) {
    Batches batches = new Batches(product);
    return sheets.get(rank).stream()
        .map(batches::of)
        .sorted(Comparator.comparingDouble(Batch::products).reversed())
        .toList();
  }

  int batchCount() {
    return sheets.stream().mapToInt(List::size).sum();
  }

  double flops() {
    return Arrays.stream(flops).sum();
  }

  double bytesReceived() {
    return most(rank -> (double) received[rank]) * problem.elementBytes();
  }

  /** Returns the most that a rank needs beside the two terms, the result included. */
  double peakBytes() {
    return most(rank -> panels[rank] + result.held(rank) + received[rank] + sent[rank])
        * problem.elementBytes();
  }

  double seconds() {
    Machine machine = problem.machine();
    double bytes = problem.elementBytes();
    double computing =
        most(
            rank ->
                machine.seconds(Cost.FLOP, flops[rank] * bytes / Double.BYTES)
                    + machine.seconds(Cost.MEMORY_BYTE, copied[rank] * bytes)
                    + machine.seconds(Cost.CALL, 1));
    double moved = bytesReceived();
    return computing
        + (moved == 0
            ? 0
            : machine.seconds(Cost.MOVED_BYTE, moved) + machine.latency(result.ranks() - 1));
  }

  private double most(IntToDoubleFunction byRank) {
    return IntStream.range(0, result.ranks()).mapToDouble(byRank).max().orElseThrow();
  }
}
