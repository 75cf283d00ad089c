package dev.tartan.array.internal.elementwise;

import dev.tartan.array.DType;

/**
 * Evaluates an expression one tile at a time, for one thread. The expression's operands are the
 * first arrays of the tiling. The caller keeps them reachable.
 */
public final class TileCursor {
  private final Tiling tiling;
  private final Kernel kernel;
  private final Kernel cast;
  private final Scratch scratch;
  private final Feed[] feeds;
  private final long[] addresses;
  private final long[] rowOffsets;
  private final long[] columnOffsets;
  private long computed;
  private long converted;
  private int rows;
  private int columns;
  private long rowStep;

  /** Prepares to deliver the expression's values as {@code wanted}. */
  public TileCursor(Expression expression, DType wanted, Tiling tiling, Scratch scratch) {
    this.tiling = tiling;
    this.scratch = scratch;
    kernel = expression.kernel();
    cast = Kernels.cast(kernel.output(), wanted);
    feeds = new Feed[expression.operands().size()];
    addresses = new long[feeds.length];
    for (int i = 0; i < feeds.length; i++) {
      feeds[i] = new Feed(tiling, i, expression.operands().get(i).dtype(), kernel.input(), scratch);
      addresses[i] = expression.address(i);
    }
    rowOffsets = new long[tiling.rows().arrays()];
    columnOffsets = new long[rowOffsets.length];
  }

  public void moveToRows(long chunk) {
    rows = tiling.rows().locate(chunk, rowOffsets);
  }

  public void moveToColumns(long chunk) {
    columns = tiling.columns().locate(chunk, columnOffsets);
  }

  public int rows() {
    return rows;
  }

  public int columns() {
    return columns;
  }

  /** Returns where the tile starts in one of the tiling's arrays. */
  public long offset(int array) {
    return rowOffsets[array] + columnOffsets[array];
  }

  /** Returns the address of the tile's values, whose rows lie {@link #rowStep} bytes apart. */
  public long read() {
    if (kernel.isIdentity() && cast.isIdentity()) {
      feeds[0].load(addresses[0] + offset(0), rows, columns);
      rowStep = feeds[0].rowStep;
      return feeds[0].address;
    }
    if (computed == 0) {
      computed = scratch.take(tiling.tileSize() * kernel.output().byteSize());
      converted =
          cast.isIdentity() ? computed : scratch.take(tiling.tileSize() * cast.output().byteSize());
    }
    writeUncast(computed, (long) columns * kernel.output().byteSize());
    if (converted != computed) {
      cast.loop().run(converted, computed, 0, 0, rows * columns);
    }
    rowStep = (long) columns * cast.output().byteSize();
    return converted;
  }

  /** Returns the step between the rows of the tile that was last {@link #read}. */
  public long rowStep() {
    return rowStep;
  }

  /** Computes the tile straight into rows of the kernel's own output type. */
  void writeUncast(long out, long outStep) {
    boolean packed = outStep == (long) columns * kernel.output().byteSize();
    for (int i = 0; i < feeds.length; i++) {
      feeds[i].load(addresses[i] + offset(i), rows, columns);
      packed &= feeds[i].rowStep == (long) columns * kernel.input().byteSize();
    }
    Feed x = feeds[0];
    Feed y = feeds[Math.min(1, feeds.length - 1)];
    Feed z = feeds[feeds.length - 1];
    for (long row = 0; row < (packed ? 1 : rows); row++) {
      kernel
          .loop()
          .run(
              out + row * outStep,
              x.address + row * x.rowStep,
              y.address + row * y.rowStep,
              z.address + row * z.rowStep,
              packed ? rows * columns : columns);
    }
  }
}
