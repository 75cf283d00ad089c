package dev.tartan.array.internal.elementwise;

import dev.tartan.array.internal.Raw;

/** Moves the elements of a small tile between an array of any strides and a packed buffer. */
public final class TileCopy {
  /** From this length up, a contiguous run is worth a call to memcpy. */
  private static final int BULK_BYTES = 64;

  private TileCopy() {}

  /** Packs a tile, row after row. Steps are in bytes. */
  static void gather(
      long source, long rowStep, long columnStep, long packed, int rows, int columns, int bytes) {
    tile(source, rowStep, columnStep, packed, (long) columns * bytes, bytes, rows, columns, bytes);
  }

  /** Copies a tile between any two layouts. Steps are in bytes. */
  public static void tile(
      long source,
      long sourceRowStep,
      long sourceColumnStep,
      long target,
      long targetRowStep,
      long targetColumnStep,
      int rows,
      int columns,
      int bytes) {
    boolean contiguous = sourceColumnStep == bytes && targetColumnStep == bytes;
    if (rows > columns && !(contiguous && (long) columns * bytes >= BULK_BYTES)) {
      for (long column = 0; column < columns; column++) {
        long from = source + column * sourceColumnStep;
        run(from, sourceRowStep, target + column * targetColumnStep, targetRowStep, rows, bytes);
      }
    } else {
      for (long row = 0; row < rows; row++) {
        long from = source + row * sourceRowStep;
        run(from, sourceColumnStep, target + row * targetRowStep, targetColumnStep, columns, bytes);
      }
    }
  }

  /** Copies {@code n} evenly spaced elements of the given size. A source step of 0 repeats one. */
  public static void run(
      long source, long sourceStep, long target, long targetStep, int n, int bytes) {
    long total = (long) n * bytes;
    if (targetStep == bytes && sourceStep == bytes && total >= BULK_BYTES) {
      Raw.copy(source, target, total);
    } else if (targetStep == bytes && sourceStep == 0 && total > 8 * BULK_BYTES) {
      run(source, 0, target, bytes, 4 * BULK_BYTES / bytes, bytes);
      for (long filled = 4L * BULK_BYTES / bytes * bytes; filled < total; filled *= 2) {
        Raw.copy(target, target + filled, Math.min(filled, total - filled));
      }
    } else {
      switch (bytes) {
        case Byte.BYTES -> bytes(source, sourceStep, target, targetStep, n);
        case Short.BYTES -> shorts(source, sourceStep, target, targetStep, n);
        case Integer.BYTES -> ints(source, sourceStep, target, targetStep, n);
        default -> {
          for (int word = 0; word < bytes; word += Long.BYTES) {
            longs(source + word, sourceStep, target + word, targetStep, n);
          }
        }
      }
    }
  }

  private static void bytes(long source, long sourceStep, long target, long targetStep, int n) {
    for (int i = 0; i < n; i++, source += sourceStep, target += targetStep) {
      Raw.setByte(target, Raw.getByte(source));
    }
  }

  private static void shorts(long source, long sourceStep, long target, long targetStep, int n) {
    for (int i = 0; i < n; i++, source += sourceStep, target += targetStep) {
      Raw.setShort(target, Raw.getShort(source));
    }
  }

  private static void ints(long source, long sourceStep, long target, long targetStep, int n) {
    for (int i = 0; i < n; i++, source += sourceStep, target += targetStep) {
      Raw.setInt(target, Raw.getInt(source));
    }
  }

  private static void longs(long source, long sourceStep, long target, long targetStep, int n) {
    for (int i = 0; i < n; i++, source += sourceStep, target += targetStep) {
      Raw.setLong(target, Raw.getLong(source));
    }
  }
}
