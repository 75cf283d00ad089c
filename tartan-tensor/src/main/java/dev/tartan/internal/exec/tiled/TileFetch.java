package dev.tartan.internal.exec.tiled;

import dev.tartan.array.internal.Strided;
import java.util.function.IntFunction;

/** Brings stored tiles to the ranks that read them. */
public final class TileFetch {
  private TileFetch() {}

  /**
   * Returns this rank's own tiles and those that it wants, by number. Collective.
   *
   * @param wantedByRank the same on all ranks
   */
  public static IntFunction<Strided> of(TiledShard x, int[][] wantedByRank) {
    Strided[] fetched = new Strided[x.structure().count()];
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
              in -> fetched[tile] = in);
        }
      }
    }
    shipment.run(x.dtype(), true);
    return tile -> fetched[tile] != null ? fetched[tile] : x.tile(tile);
  }
}
