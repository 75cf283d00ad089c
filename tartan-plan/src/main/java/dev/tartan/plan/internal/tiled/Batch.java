package dev.tartan.plan.internal.tiled;

import java.util.List;

/**
 * One matrix product that stands for many products of tiles. For each slab, tiles of both terms are
 * copied side by side into panels, whose product is added to the output's panel. That is then
 * copied out to its tiles. All sizes and strides count elements.
 */
public record Batch(List<Slab> slabs, Panel output, double products) {
  /** Fewer multiplications do not repay waking another thread. */
  public static final double PRODUCTS_PER_THREAD = 1 << 19;

  /** Some of the terms of the sums. */
  public record Slab(Panel left, Panel right) {}

  /**
   * A stack of matrices without gaps. Its axes are the batch, then the left term's free labels or
   * else the right one's, then the summed labels or else the right term's free ones.
   */
  @SuppressWarnings("ArrayRecordComponent")
  public record Panel(long[] shape, long[] strides, List<Piece> pieces) {
    public long size() {
      return shape[0] * shape[1] * shape[2];
    }

    /** Returns whether it is one tile just as that is stored, so that nothing need be copied. */
    public boolean isOneTile() {
      Piece first = pieces.getFirst();
      return pieces.size() == 1 && first.isPlain() && first.walk.inTile.equals(first.walk.inPanel);
    }
  }

  /** A stored tile, where it starts in a panel, and how its values change on the way. */
  public record Piece(int tile, long offset, Walk walk, int factor, boolean conjugates) {
    public boolean isPlain() {
      return factor == 1 && !conjugates;
    }
  }

  /** The loops that visit a tile and its place in a panel together. Many pieces share one. */
  public record Walk(List<Long> extents, List<Long> inTile, List<Long> inPanel) {}
}
