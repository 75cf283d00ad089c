package dev.tartan.spark;

import dev.tartan.spark.internal.Layout;
import dev.tartan.spark.internal.Source;
import java.util.List;
import org.apache.spark.sql.Dataset;

/**
 * Columns of a DataFrame that are to become a tensor, split by rows and in the DataFrame's order.
 * Nothing is read until it is computed with, and no call is collective.
 *
 * <p>A column holds numbers or booleans, arrays of them, or MLlib's vectors. Several are laid side
 * by side. The tensor is INT64 if all hold integers or booleans, FLOAT32 if all hold floats, and
 * else FLOAT64. A null, or an array or vector whose length differs from others in its column, fails
 * the computation. An unknown column, or one of another type, is refused at once.
 */
public final class Columns {
  private final Source source;

  private Columns(Dataset<?> frame, List<String> names, Layout.Form form) {
    this.source = Source.of(frame, names, form);
  }

  /** Returns the columns as a dense matrix. */
  public static Columns matrix(Dataset<?> frame, String... names) {
    return new Columns(frame, List.of(names), Layout.Form.MATRIX);
  }

  /** Returns the columns as a sparse matrix that stores what is not zero. */
  public static Columns sparseMatrix(Dataset<?> frame, String... names) {
    return new Columns(frame, List.of(names), Layout.Form.SPARSE);
  }

  /** Returns a column of single numbers as a tensor of one axis. */
  public static Columns vector(Dataset<?> frame, String name) {
    return new Columns(frame, List.of(name), Layout.Form.VECTOR);
  }

  Source source() {
    return source;
  }
}
