package dev.tartan.array.internal.elementwise;

import dev.tartan.array.DType;

/**
 * Presents tiles of one operand as contiguous rows of the type that a loop reads: in place where
 * they already are, and else gathered and cast into buffers.
 */
final class Feed {
  private final int bytes;
  private final Kernel cast;
  private final long sourceRowStep;
  private final long sourceColumnStep;
  private final boolean gathers;
  private final long gathered;
  private final long converted;

  private long lastSource;
  private int lastRows;
  private int lastColumns;

  /** Where the current tile's first row lies. */
  long address;

  /** The bytes from one of its rows to the next. */
  long rowStep;

  Feed(Tiling tiling, int array, DType stored, DType wanted, Scratch scratch) {
    bytes = stored.byteSize();
    cast = Kernels.cast(stored, wanted);
    sourceRowStep = tiling.rows().step(array);
    sourceColumnStep = tiling.columns().step(array);
    gathers = !tiling.hasUsableRows(array, bytes);
    gathered = gathers ? scratch.take(tiling.tileSize() * bytes) : 0;
    converted = stored == wanted ? 0 : scratch.take(tiling.tileSize() * wanted.byteSize());
  }

  void load(long source, int rows, int columns) {
    // A broadcast operand shows the same tile again and again.
    if (source == lastSource && rows == lastRows && columns == lastColumns) {
      return;
    }
    lastSource = source;
    lastRows = rows;
    lastColumns = columns;
    address = source;
    rowStep = rows == 1 ? (long) columns * bytes : sourceRowStep;
    if (gathers) {
      TileCopy.gather(source, sourceRowStep, sourceColumnStep, gathered, rows, columns, bytes);
      address = gathered;
      rowStep = (long) columns * bytes;
    }
    if (converted != 0) {
      convert(rows, columns);
    }
  }

  private void convert(int rows, int columns) {
    long packedStep = (long) columns * cast.output().byteSize();
    if (rowStep == (long) columns * bytes) {
      cast.loop().run(converted, address, 0, 0, rows * columns);
    } else {
      for (long row = 0; row < rows; row++) {
        cast.loop().run(converted + row * packedStep, address + row * rowStep, 0, 0, columns);
      }
    }
    address = converted;
    rowStep = packedStep;
  }
}
