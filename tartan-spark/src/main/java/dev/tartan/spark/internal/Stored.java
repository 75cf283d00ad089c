package dev.tartan.spark.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * A stage's results.
 *
 * @param blocks a partition for each rank, with its rows of all results
 */
public record Stored(SparkSession spark, List<Description> tensors, JavaRDD<byte[]> blocks) {
  private static final String ROW = "row";

  /** All that the driver learns of a result. A width of -1 means one axis. */
  record Description(DType dtype, boolean isSparse, long rows, int width, String name)
      implements Serializable {
    static Description of(String name, Tensor tensor) {
      int width = tensor.ndim() == 2 ? (int) tensor.extent(1) : -1;
      return new Description(tensor.dtype(), tensor.isSparse(), tensor.extent(0), width, name);
    }

    static Description decode(byte[] encoded) {
      String[] words = new String(encoded, UTF_8).split(" ", 5);
      return new Description(
          DType.valueOf(words[0]),
          Boolean.parseBoolean(words[1]),
          Long.parseLong(words[2]),
          Integer.parseInt(words[3]),
          words[4]);
    }

    byte[] encode() {
      return (dtype.name() + " " + isSparse + " " + rows + " " + width + " " + name)
          .getBytes(UTF_8);
    }

    boolean isMatrix() {
      return width >= 0;
    }
  }

  /** The first of a rank's rows, when they are split evenly. */
  static long firstRow(long rows, int ranks, int rank) {
    IndexRuns own = Distribution.split(ranks, 0, rows).indices(rank, 0);
    return own.size() == 0 ? rows : own.first();
  }

  public Dataset<Row> frame(List<String> names, boolean asVectors) {
    if (names.isEmpty()) {
      throw new IllegalArgumentException("name at least one of the results " + allNames());
    }
    long rows = tensors.get(indexOf(names.getFirst())).rows;
    StructType schema = new StructType().add(ROW, DataTypes.LongType, false);
    JavaRDD<Object[]> table = null;
    for (String name : names) {
      int index = indexOf(name);
      Cells cells = new Cells(tensors.get(index), asVectors);
      if (cells.tensor().rows != rows) {
        throw new IllegalArgumentException(
            "%s has %d rows, but %s has %d; ask for them in separate DataFrames"
                .formatted(names.getFirst(), rows, name, cells.tensor().rows));
      }
      schema = schema.add(name, cells.type(), false);
      JavaRDD<Object> column = column(blocks, index, cells);
      table = table == null ? numbered(column, rows) : widened(table, column);
    }
    JavaRDD<InternalRow> inner = requireNonNull(table).map(cells -> new GenericInternalRow(cells));
    return spark.internalCreateDataFrame(inner.rdd(), schema, false);
  }

  private int indexOf(String name) {
    int index = allNames().indexOf(name);
    if (index < 0) {
      throw new IllegalArgumentException("there is no result " + name + ", only " + allNames());
    }
    if (name.equalsIgnoreCase(ROW)) {
      throw new IllegalArgumentException("the name " + name + " is taken by the rows' numbers");
    }
    return index;
  }

  private List<String> allNames() {
    return tensors.stream().map(Description::name).toList();
  }

  private static JavaRDD<Object> column(JavaRDD<byte[]> blocks, int index, Cells cells) {
    return blocks.flatMap(
        encoded -> {
          RowBlock block = RowBlock.decode(encoded);
          return block.tensor() == index ? cells.of(block).iterator() : Collections.emptyIterator();
        });
  }

  private static JavaRDD<Object[]> numbered(JavaRDD<Object> column, long rows) {
    int ranks = column.getNumPartitions();
    return column.mapPartitionsWithIndex(
        (rank, cells) -> {
          long first = firstRow(rows, ranks, rank);
          return Iterators.numbered(cells, (n, cell) -> new Object[] {first + n, cell});
        },
        true);
  }

  private static JavaRDD<Object[]> widened(JavaRDD<Object[]> table, JavaRDD<Object> column) {
    return table
        .zip(column)
        .map(
            pair -> {
              Object[] cells = Arrays.copyOf(pair._1(), pair._1().length + 1);
              cells[cells.length - 1] = pair._2();
              return cells;
            });
  }
}
