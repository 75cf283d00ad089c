package dev.tartan.array.internal.reduce;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Scratch;
import dev.tartan.array.internal.elementwise.TileCursor;
import dev.tartan.array.internal.elementwise.Tiling;

/** A way to reduce the columns of a series of tiles, each column to a state of a few elements. */
interface Accumulation {
  /** One thread's running states, for one chunk of columns at a time. */
  interface Accumulator {
    /** Takes in the rows of the tile at the cursor. */
    void add(TileCursor tile);

    /** Returns the address of the columns' states, one after another, and starts afresh. */
    long finish(int columns);
  }

  /** Returns the type in which the values are read. */
  DType input();

  /** Returns the state of a column without values, as a 1-d array. */
  Strided emptyState();

  /** Returns the rows that a tile should have, when it has more than one column. */
  int preferredRows();

  Accumulator open(Tiling tiling, Scratch scratch);

  /** Reduces the states of separate parts, which lie along axis 0, to an axis of extent 1. */
  Strided merge(Strided parts);
}
