package dev.tartan.layout.internal.tiles;

import dev.tartan.layout.internal.tiles.Sectors.Leg;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A tiled matrix, seen as block diagonal. Rows that share a sector or a non-zero column form one
 * block, with those columns. Block b has the rows of segment b, and perhaps no columns.
 */
public final class DiagonalBlocks {
  private static final int NONE = -1;

  private final Segments rows;
  private final Segments columns;
  private final int[] columnsOf;
  private final @Nullable Sectors sectors;

  /** Finds the blocks of one matrix. */
  public static DiagonalBlocks of(Structure matrix) {
    return new DiagonalBlocks(List.of(matrix), false);
  }

  /** Finds blocks that square matrices share, each with the same rows as columns. */
  public static DiagonalBlocks ofSquare(List<Structure> matrices) {
    Segments common =
        matrices.stream().flatMap(m -> m.axes().stream()).reduce(Segments::refine).orElseThrow();
    return new DiagonalBlocks(
        matrices.stream().map(each -> each.refined(List.of(common, common))).toList(), true);
  }

  private DiagonalBlocks(List<Structure> matrices, boolean square) {
    Structure first = matrices.getFirst();
    Segments oldRows = first.axes().get(0);
    Segments oldColumns = first.axes().get(1);
    // The nodes are the segments of the rows, and then those of the columns if they are others.
    int[] offsets = {0, square ? 0 : oldRows.count()};
    int[] leaders = IntStream.range(0, offsets[1] + oldColumns.count()).toArray();
    for (Structure matrix : matrices) {
      matrix.nonZeroTiles().forEach(at -> unite(leaders, at[0], offsets[1] + at[1]));
    }
    Sectors law = first.sectors();
    for (int axis = 0; law != null && axis < (square ? 1 : 2); axis++) {
      Map<List<Integer>, Integer> seen = new HashMap<>();
      int node = offsets[axis];
      for (List<Integer> label : law.legs().get(axis).labels()) {
        seen.putIfAbsent(label, node);
        unite(leaders, node++, seen.getOrDefault(label, NONE));
      }
    }
    rows = merged(oldRows, segment -> leader(leaders, segment));
    columns = merged(oldColumns, segment -> leader(leaders, offsets[1] + segment));
    columnsOf = new int[rows.count()];
    Arrays.fill(columnsOf, NONE);
    for (int segment = 0; segment < oldColumns.count(); segment++) {
      int leader = leader(leaders, offsets[1] + segment);
      if (leader < oldRows.count()) {
        columnsOf[rows.parentOf(oldRows, leader)] = columns.parentOf(oldColumns, segment);
      }
    }
    sectors = law == null ? null : mergedLaw(law, first.axes(), square);
  }

  public int count() {
    return columnsOf.length;
  }

  public long rows(int block) {
    return rows.size(block);
  }

  public long columns(int block) {
    return columnsOf[block] == NONE ? 0 : columns.size(columnsOf[block]);
  }

  public long[] columnIndices(int block) {
    return columnsOf[block] == NONE ? new long[0] : columns.indices(columnsOf[block]).toArray();
  }

  /** Returns whether the matrix is one block without sectors, so that its factors are dense. */
  public boolean isWhole() {
    return sectors == null && rows.count() == 1 && columns(0) == columns.extent();
  }

  /** Returns an owner for each block: the costliest in turn goes to the least busy rank. */
  public int[] owners(int ranks) {
    int[] owners = new int[count()];
    double[] loads = new double[ranks];
    for (int block : byCost()) {
      for (int rank = 1; rank < ranks; rank++) {
        owners[block] = loads[rank] < loads[owners[block]] ? rank : owners[block];
      }
      loads[owners[block]] += cost(block);
    }
    return owners;
  }

  /** Returns the blocks, the costliest first. */
  public List<Integer> byCost() {
    return IntStream.range(0, count())
        .boxed()
        .sorted(Comparator.comparingDouble(block -> -cost(block)))
        .toList();
  }

  /** Returns the work of factoring a block, up to a constant. */
  public double cost(int block) {
    return (double) rows(block)
        * (double) columns(block)
        * (double) Math.min(rows(block), columns(block));
  }

  /**
   * The matrix or a factor of it, with at most one tile for each block.
   *
   * @param blocks the block of each tile
   */
  public record Blocked(Structure structure, List<Integer> blocks) {}

  /** Returns the matrix itself. */
  public Blocked matrix() {
    return blocked(List.of(rows, columns), null, block -> block, block -> columnsOf[block]);
  }

  /**
   * Returns a left factor, whose new axis has the labels of the rows and the opposite direction.
   *
   * @param bond the block that each index of the new axis comes from
   */
  public Blocked left(List<Integer> bond) {
    Segments axis = Segments.ofLabels(bond);
    Sectors law =
        sectors == null
            ? null
            : new Sectors(
                sectors.moduli(),
                List.of(sectors.legs().getFirst(), bondLeg(sectors, bond).flipped()),
                sectors.zero());
    return blocked(List.of(rows, axis), law, block -> block, segmentsOf(bond));
  }

  /** Returns the right factor that goes with {@link #left}. It has the matrix's total charge. */
  public Blocked right(List<Integer> bond) {
    Segments axis = Segments.ofLabels(bond);
    Sectors law =
        sectors == null
            ? null
            : sectors.withLegs(List.of(bondLeg(sectors, bond), sectors.legs().getLast()));
    return blocked(List.of(axis, columns), law, segmentsOf(bond), block -> columnsOf[block]);
  }

  private static Leg bondLeg(Sectors law, List<Integer> bond) {
    Leg ofRows = law.legs().getFirst();
    return new Leg(ofRows.direction(), bond.stream().distinct().map(ofRows.labels()::get).toList());
  }

  private IntUnaryOperator segmentsOf(List<Integer> bond) {
    int[] segments = new int[count()];
    Arrays.fill(segments, NONE);
    int next = 0;
    for (int block : bond) {
      segments[block] = segments[block] == NONE ? next++ : segments[block];
    }
    return block -> segments[block];
  }

  private Blocked blocked(
      List<Segments> axes, @Nullable Sectors law, IntUnaryOperator row, IntUnaryOperator column) {
    List<Integer> blocks =
        IntStream.range(0, count())
            .filter(block -> row.applyAsInt(block) != NONE && column.applyAsInt(block) != NONE)
            .boxed()
            .sorted(Comparator.comparingInt(row::applyAsInt))
            .toList();
    List<int[]> tiles =
        blocks.stream().map(b -> new int[] {row.applyAsInt(b), column.applyAsInt(b)}).toList();
    return new Blocked(Structure.of(axes, Symmetry.none(2), law, tiles), blocks);
  }

  /** Returns null if a block mixes sectors, as those of a square matrix with a charge do. */
  private @Nullable Sectors mergedLaw(Sectors law, List<Segments> old, boolean square) {
    List<Leg> legs = new ArrayList<>();
    for (int axis = 0; axis < (square ? 1 : 2); axis++) {
      Segments merged = axis == 0 ? rows : columns;
      Segments fine = old.get(axis);
      Leg leg = law.legs().get(axis);
      legs.add(leg.refined(fine, merged));
      if (!legs.getLast().refined(merged, fine).equals(leg)) {
        return null;
      }
    }
    return law.withLegs(
        List.of(legs.getFirst(), square ? legs.getFirst().flipped() : legs.getLast()));
  }

  private static Segments merged(Segments axis, IntUnaryOperator group) {
    Segments.Builder builder = new Segments.Builder();
    for (long at = 0; at < axis.extent(); at = axis.runEnd(at)) {
      builder.add(axis.runEnd(at) - at, group.applyAsInt(axis.segmentOf(at)));
    }
    return builder.build();
  }

  /** The least node of a group leads it. */
  private static void unite(int[] leaders, int one, int other) {
    int a = leader(leaders, one);
    int b = leader(leaders, other);
    leaders[Math.max(a, b)] = Math.min(a, b);
  }

  private static int leader(int[] leaders, int node) {
    int at = node;
    while (leaders[at] != at) {
      leaders[at] = leaders[leaders[at]];
      at = leaders[at];
    }
    return at;
  }
}
