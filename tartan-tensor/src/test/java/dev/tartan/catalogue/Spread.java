package dev.tartan.catalogue;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import java.util.Arrays;

/** How an operation's operands lie over the ranks. */
public enum Spread {
  WHOLE,
  ROWS,
  COLUMNS,
  /** The first operand by rows, and the others by columns. */
  CROSSED,
  NAMED_WHOLE,
  NAMED_ROWS,
  /** The first rank has one column, the last all others, and those between none. */
  NAMED_UNEVEN,
  CYCLIC,
  /** Rows in blocks over one mesh axis, and columns dealt in pairs over the other. */
  TILES,
  /** Rows over one mesh axis, with copies along the other. */
  COPIES,
  /** Rows over two mesh axes, against the order of the ranks. */
  FOLDED,
  /** Each operand by rows on a mesh of its own name. */
  STRANGERS;

  /** The distribution of the operand at {@code position}. */
  public Distribution of(int ranks, int position, long[] shape) {
    Distribution whole = Distribution.replicated(mesh(ranks, position), shape);
    if (shape.length == 0) {
      return whole;
    }
    String first = whole.mesh().names().getFirst();
    return switch (this) {
      case WHOLE, NAMED_WHOLE -> whole;
      case ROWS, NAMED_ROWS, STRANGERS, COPIES -> whole.withBlocks(0, first);
      case COLUMNS -> whole.withBlocks(-1, first);
      case CROSSED -> whole.withBlocks(position == 0 ? 0 : -1, first);
      case NAMED_UNEVEN -> whole.withBlocks(-1, uneven(ranks, whole.extent(-1)), first);
      case CYCLIC -> whole.withCyclic(0, 1, first);
      case TILES -> whole.withBlocks(0, "y").withCyclic(-1, 2, "x");
      case FOLDED -> whole.withBlocks(0, "y", "x");
    };
  }

  private Mesh mesh(int ranks, int position) {
    int width = ranks % 2 == 0 ? 2 : 1;
    return switch (this) {
      case WHOLE, ROWS, COLUMNS, CROSSED -> Mesh.line(ranks);
      case NAMED_WHOLE, NAMED_ROWS, NAMED_UNEVEN, CYCLIC -> Mesh.of("x", ranks);
      case TILES, COPIES, FOLDED -> Mesh.of("x", ranks / width, "y", width);
      case STRANGERS -> Mesh.of("m" + position, ranks);
    };
  }

  private static long[] uneven(int ranks, long extent) {
    long[] boundaries = new long[ranks + 1];
    Arrays.fill(boundaries, 1, ranks, Math.min(1, extent));
    boundaries[ranks] = extent;
    return boundaries;
  }
}
