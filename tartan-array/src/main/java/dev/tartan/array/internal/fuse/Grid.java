package dev.tartan.array.internal.fuse;

import static dev.tartan.array.internal.fuse.Space.has;

import dev.tartan.array.internal.elementwise.Fold;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A cut of some axes into tiles of rows and columns, where SIMD lanes run along the columns. The
 * tiles that fold into the same results are numbered one after another, and form a group. The cut
 * follows from shapes and strides alone, so that every machine rounds a sum in the same way.
 */
final class Grid {
  /** The bits that say along which sides of a tile a value varies. */
  static final int ROWS = 1;

  static final int COLUMNS = 2;

  /** The elements of a tile, few enough that its buffers stay in the first-level cache. */
  private static final int TILE = 2048;

  /** With folds and more steps than this there are several buffers, so tiles are half as large. */
  private static final int FEW_STEPS = 6;

  /** Rows shorter than this do not fill the lanes. */
  private static final int SHORT = 16;

  /** The most columns, and the most rows, that a tile may have to hold an axis whole. */
  private static final int WHOLE_COLUMNS = 1 << 14;

  private static final int WHOLE_ROWS = 64;

  /** The columns of a tile that some array crosses the other way. */
  private static final int CROSSED = 64;

  final long[] extents;
  final long domain;
  final int rowAxis;
  final int columnAxis;
  final int rows;
  final int columns;

  /** The sides of a tile that its pass folds. */
  final int foldedSides;

  /** Whether the rows are short, so that every array's are laid end to end and run as one. */
  final boolean isPacked;

  final long groups;
  final long tilesInGroup;

  private final Space space;
  private final long folded;

  /** The axes that have several tiles, the fastest first, and how many. */
  private final int[] order;

  private final long[] counts;

  /**
   * Cuts the axes of {@code domain}.
   *
   * @param whole a set of at most one axis, which each tile must hold whole
   * @param views the arrays whose layouts matter
   * @param steps how many steps are computed for each element
   */
  Grid(Space space, long domain, long folded, long whole, List<View> views, int steps) {
    this.space = space;
    this.domain = domain;
    this.folded = folded;
    extents = space.extents;
    int last = innermost(domain, Space.NO_COLUMNS);
    isPacked = whole == 0 && !has(folded, last) && packs(last, views);
    columnAxis = isPacked ? last : chooseColumns(whole, views, steps);
    long others = domain & ~(1L << columnAxis);
    long across = isPacked ? 0 : others & crossingAxes(views);
    long down = (isPacked || has(folded, columnAxis)) ? 0 : others & folded;
    long preferred = (whole & others) != 0 ? whole : across != 0 ? across : down;
    rowAxis = innermost(preferred != 0 ? preferred : others, Space.NO_ROWS);
    foldedSides = sides(folded);
    int tile = ((whole | folded) != 0 && steps > FEW_STEPS) ? TILE / 2 : TILE;
    long fewestRows =
        has(whole, rowAxis)
            ? extents[rowAxis]
            : has(across, rowAxis) ? tile / CROSSED : has(down, rowAxis) ? Fold.WAYS / 2 : 1;
    long mostColumns = tile / Math.min(fewestRows, extents[rowAxis]);
    columns = (int) (has(whole, columnAxis) ? extents[columnAxis] : evenChunk(mostColumns));
    long wantedRows = has(down, rowAxis) ? Math.max(Fold.WAYS, tile / columns) : 0;
    rows =
        (int)
            Math.min(
                extents[rowAxis],
                has(whole, rowAxis)
                    ? WHOLE_ROWS
                    : Math.max(wantedRows, Math.ceilDiv(tile, columns)));
    order = IntStream.concat(cutAxes(domain & folded), cutAxes(domain & ~folded)).toArray();
    counts = new long[order.length];
    long[] tiles = {1, 1};
    for (int i = 0; i < order.length; i++) {
      counts[i] = Math.ceilDiv(extents[order[i]], chunk(order[i]));
      tiles[has(folded, order[i]) ? 1 : 0] *= counts[i];
    }
    groups = tiles[0];
    tilesInGroup = tiles[1];
  }

  /** Returns whether a set is one axis, which tiles of a useful form can hold whole. */
  static boolean holdsWhole(Space space, long set) {
    boolean isInnermost = set == Long.highestOneBit(space.all());
    return Long.bitCount(set) == 1 && space.size(set) <= (isInnermost ? WHOLE_COLUMNS : WHOLE_ROWS);
  }

  /** Returns the sides of a tile that lie along a set of axes. */
  int sides(long set) {
    return (has(set, rowAxis) ? ROWS : 0) | (has(set, columnAxis) ? COLUMNS : 0);
  }

  /** Returns the elements of a value that varies along some sides of a full tile. */
  long size(int sides) {
    return (long) ((sides & ROWS) == 0 ? 1 : rows) * ((sides & COLUMNS) == 0 ? 1 : columns);
  }

  /** Makes a tile the workspace's current one. */
  void moveTo(long tile, Workspace at) {
    long[] position = at.position;
    for (int axis = 0; axis < extents.length; axis++) {
      position[axis] = 0;
    }
    long rest = tile;
    for (int i = 0; i < order.length; i++) {
      long above = rest < counts[i] ? 0 : rest / counts[i];
      position[order[i]] = (rest - above * counts[i]) * chunk(order[i]);
      rest = above;
    }
    at.rows = (int) Math.min(rows, extents[rowAxis] - position[rowAxis]);
    at.columns = (int) Math.min(columns, extents[columnAxis] - position[columnAxis]);
  }

  private int chunk(int axis) {
    return axis == rowAxis ? rows : axis == columnAxis ? columns : 1;
  }

  private IntStream cutAxes(long set) {
    return IntStream.iterate(extents.length - 1, axis -> axis >= 0, axis -> axis - 1)
        .filter(axis -> has(set, axis) && extents[axis] > chunk(axis));
  }

  private long evenChunk(long most) {
    long extent = extents[columnAxis];
    long chunk = Math.ceilDiv(extent, Math.ceilDiv(extent, most));
    return Math.min(extent, Math.ceilDiv(chunk, SHORT) * SHORT);
  }

  private static int innermost(long set, int otherwise) {
    return set == 0 ? otherwise : Long.SIZE - 1 - Long.numberOfLeadingZeros(set);
  }

  private boolean packs(int last, List<View> views) {
    int next = innermost(domain & ~(1L << last), Space.NO_ROWS);
    boolean packs = extents[last] < SHORT && next != Space.NO_ROWS;
    for (View view : views) {
      packs &=
          view.axes != domain
              || (view.steps[last] == view.bytes()
                  && view.steps[next] == view.bytes() * extents[last]);
    }
    return packs;
  }

  /** Picks the axis with the least estimated nanoseconds for each element. */
  private int chooseColumns(long whole, List<View> views, int steps) {
    if (space.size(whole) > WHOLE_ROWS) {
      return innermost(whole, Space.NO_COLUMNS);
    }
    int best = Space.NO_COLUMNS;
    double least = Double.POSITIVE_INFINITY;
    for (int axis = 0; axis < extents.length; axis++) {
      double eachRow = extents[axis] < SHORT ? 10.0 * steps : has(folded | whole, axis) ? 20 : 8;
      double cost = eachRow / (double) extents[axis];
      for (View view : views) {
        if (!view.suitsLanesAlong(axis)) {
          cost += (double) space.size(view.axes) / (double) space.size(domain);
        }
      }
      if (has(domain, axis) && cost <= least) {
        best = axis;
        least = cost;
      }
    }
    return best;
  }

  /** Returns the axes along which the arrays that must be gathered have their nearest elements. */
  private long crossingAxes(List<View> views) {
    long set = 0;
    for (View view : views) {
      for (int axis = 0; axis < extents.length; axis++) {
        long step = Math.abs(view.steps[axis]);
        if (step == view.bytes() && step < Math.abs(view.steps[columnAxis])) {
          set |= 1L << axis;
        }
      }
    }
    return set;
  }
}
