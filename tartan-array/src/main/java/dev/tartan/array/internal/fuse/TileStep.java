package dev.tartan.array.internal.fuse;

/** Something that is done for each tile of a pass. */
sealed interface TileStep permits Stage, TileFold {
  /** Works on the workspace's current tile. */
  void run(Workspace at);
}
