package dev.tartan.internal.exec.tiled;

import dev.tartan.array.internal.Strided;
import org.jspecify.annotations.Nullable;

/** A rank's own tiles of a tensor, and its copies of some others, by number. */
final class TileSet {
  private final TiledShard own;
  private final @Nullable Strided[] others;

  TileSet(TiledShard own) {
    this.own = own;
    this.others = new Strided[own.structure().count()];
  }

  /**
   * Brings stored tiles to the ranks that read them. Collective.
   *
   * @param wantedByRank the same on all ranks
   */
  static TileSet fetched(TiledShard x, int[][] wantedByRank) {
    TileSet set = new TileSet(x);
    Shipment shipment = new Shipment(x.world());
    for (int rank = 0; rank < wantedByRank.length; rank++) {
      for (int tile : wantedByRank[rank]) {
        int owner = x.tiling().owner(tile);
        if (owner != rank) {
          shipment.book(
              owner,
              rank,
              x.structure().shape(tile),
              out -> out.copyFrom(x.tile(tile)),
              in -> set.put(tile, in));
        }
      }
    }
    shipment.run(x.dtype(), true);
    return set;
  }

  void put(int tile, Strided contiguous) {
    others[tile] = contiguous;
  }

  Strided tile(int tile) {
    Strided other = others[tile];
    return other != null ? other : own.tile(tile);
  }

  /** Returns where a tile starts, which costs less than a view of it. */
  long address(int tile) {
    Strided other = others[tile];
    return other != null
        ? other.address()
        : own.flat().address() + own.tiling().offset(tile) * own.dtype().byteSize();
  }
}
