package dev.tartan.io.internal;

import dev.tartan.array.internal.Strided;
import java.util.List;

/**
 * One rank's entries of a sparse tensor.
 *
 * @param coordinates for each axis a contiguous array of global indices from 0
 */
public record Entries(List<Strided> coordinates, Strided values) {
  /** Takes the last column as the values. */
  public static Entries of(List<Strided> columns) {
    return new Entries(columns.subList(0, columns.size() - 1), columns.getLast());
  }

  public long count() {
    return values.size();
  }
}
