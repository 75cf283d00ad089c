package dev.tartan.array.internal.sparse;

/**
 * A matrix in CSR form. Whoever makes one keeps the values alive.
 *
 * @param values the address of the entries' values
 */
record Csr(Indices starts, Indices columns, long values) {
  /** The first entry of a row; the row after the last gives the number of entries. */
  long start(long row) {
    return starts.get(row);
  }

  /** The number of entries in a row; a negative row has none. */
  long length(long row) {
    return row < 0 ? 0 : starts.get(row + 1) - starts.get(row);
  }

  /** Whether both lists have four bytes an element. */
  boolean isNarrow() {
    return starts.isNarrow() && columns.isNarrow();
  }
}
