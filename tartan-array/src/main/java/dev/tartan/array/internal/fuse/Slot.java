package dev.tartan.array.internal.fuse;

import dev.tartan.array.DType;

/**
 * Where the current tile of one value lies. Its rows are contiguous; a value that varies along the
 * rows alone is contiguous as a whole.
 *
 * @param word where a workspace's words hold the tile's address, and next the bytes between rows
 * @param sides along which it varies: {@link Grid#ROWS}, {@link Grid#COLUMNS}, both or none
 */
record Slot(int word, DType type, int sides) {
  long address(Workspace at) {
    return at.words[word];
  }

  long rowStep(Workspace at) {
    return at.words[word + 1];
  }

  int rows(Workspace at) {
    return (sides & Grid.ROWS) == 0 ? 1 : at.rows;
  }

  int columns(Workspace at) {
    return (sides & Grid.COLUMNS) == 0 ? 1 : at.columns;
  }

  long packedStep(Workspace at) {
    return (sides & Grid.ROWS) == 0 ? 0 : (long) columns(at) * type.byteSize();
  }

  /** Says that the tile lies at an address, with its rows end to end. */
  void packAt(long address, Workspace at) {
    at.words[word] = address;
    at.words[word + 1] = packedStep(at);
  }
}
