package dev.tartan.spark;

import dev.tartan.spark.internal.Stored;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The tensors that a computation returned, kept in the executors' shuffle files. Reading them does
 * not run it again, unless such files were lost. No call is collective.
 */
public final class Results {
  private final Stored stored;

  Results(Stored stored) {
    this.stored = stored;
  }

  /**
   * Returns tensors with equally many rows as the columns of a DataFrame, after a column {@code
   * row} that numbers them from 0. One of no or one axis gives numbers, a dense matrix gives
   * arrays, and a sparse one gives sparse vectors.
   */
  public Dataset<Row> frame(String... names) {
    return stored.frame(List.of(names), false);
  }

  /** As {@link #frame}, where a dense matrix gives MLlib's dense vectors. */
  public Dataset<Row> frameOfVectors(String... names) {
    return stored.frame(List.of(names), true);
  }
}
