package dev.tartan.array.internal.elementwise;

/** A cut of an index space into tiles, each one chunk of rows by one chunk of columns. */
public record Tiling(Nest rows, Nest columns) {
  /** Rows shorter than this are packed together, since a leaf loop for each would cost more. */
  public static final int SHORT_ROW = 32;

  /** Returns the elements in a full tile. */
  public long tileSize() {
    return (long) rows.chunk() * columns.chunk();
  }

  /** Returns whether leaf loops can work on an array's tiles where they lie. */
  public boolean hasUsableRows(int array, int bytes) {
    if (columns.extent() > 1 && columns.step(array) != bytes) {
      return false;
    }
    return rows.chunk() == 1
        || columns.chunk() >= SHORT_ROW
        || rows.step(array) == (long) columns.chunk() * bytes;
  }
}
