package dev.tartan.internal.exec.tiled;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.layout.internal.tiles.Tiling;

/** A tensor as one rank sees its tiles. */
public interface Tiles {
  RankWorld world();

  DType dtype();

  Tiling tiling();

  /** Returns a view of a stored tile that this rank holds. */
  Strided tile(int tile);

  /** Returns the rank from which another gets a stored tile. */
  default int holder(int tile, int reader) {
    return tiling().owner(tile);
  }
}
