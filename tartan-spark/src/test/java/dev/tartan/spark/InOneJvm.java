package dev.tartan.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.io.TensorFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.SparkException;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.function.Executable;

/** DataFrames to tensors and back, in local mode. */
final class InOneJvm {
  private static final AtomicInteger RUNS = new AtomicInteger();

  private InOneJvm() {}

  static void main() throws IOException {
    try (SparkSession spark =
        Sessions.on("local[7]").config("spark.stage.maxConsecutiveAttempts", 1).getOrCreate()) {
      theManualsSamples(spark);
      for (int[] sizes : new int[][] {{1, 3, 9}, {2, 2, 9}, {3, 5, 30_000}, {4, 1, 9}, {7, 7, 3}}) {
        rowsKeepTheirOrder(spark, sizes[0], sizes[1], sizes[2]);
      }
      rowsKeepTheirOrder(spark, 2, 2, 0);
      typesComeBack(spark);
      aStageMultipliesByAMappedFile(spark);
      badInputIsNamed(spark);
    }
    System.out.println("all passed");
  }

  private static void theManualsSamples(SparkSession spark) {
    SparkRanks ranks = SparkRanks.of(spark, 4);
    ranks.run(world -> world.println(world.random(42).uniform(1000, 1000).mean()));

    Dataset<Row> samples = spark.range(1000).selectExpr("id", "array(id, 2 * id) as features");
    Results results =
        ranks.compute(
            List.of(Columns.vector(samples, "id"), Columns.matrix(samples, "features")),
            (world, in) -> Map.of("id", in.get(0), "centred", in.get(1).sub(in.get(1).mean(0))));
    Dataset<Row> centred = results.frame("id", "centred");

    assertEquals(List.of(-499.5, -999.0), centred.first().getList(2));
    // A result is an input like any other.
    Results again =
        ranks.compute(
            List.of(Columns.matrix(centred.coalesce(4), "id", "centred")),
            (_, in) -> Map.of("sums", in.get(0).sum(0)));
    assertEquals(
        List.of(499_500.0, 0.0, 0.0),
        again.frame("sums").collectAsList().stream().map(row -> row.getDouble(1)).toList());
  }

  private static void aStageMultipliesByAMappedFile(SparkSession spark) throws IOException {
    Path file = Files.createTempFile("weights", ".npy");
    try {
      TensorFiles.write(World.local().arange(6.0, 12.0, 1.0).reshape(2, 3), file);
      String name = file.toString();
      Dataset<Row> pairs = spark.range(5).selectExpr("array(id, 1) as features");
      Results results =
          SparkRanks.of(spark, 3)
              .compute(
                  List.of(Columns.matrix(pairs, "features")),
                  (world, in) ->
                      Map.of(
                          "score",
                          in.get(0).matmul(TensorFiles.map(world.split(1), Path.of(name))).sum(1)));
      assertEquals(
          List.of(30.0, 51.0, 72.0, 93.0, 114.0),
          results.frame("score").orderBy("row").collectAsList().stream()
              .map(row -> row.getDouble(1))
              .toList());
    } finally {
      Files.delete(file);
    }
  }

  /** Row i holds i; then i + 0.5 and 0; then a vector of 4 with i at i % 4, dense if i is odd. */
  private static double[] expected(int i) {
    double[] row = {i, i + 0.5, 0, 0, 0, 0, 0};
    row[3 + i % 4] = i;
    return row;
  }

  static void rowsKeepTheirOrder(SparkSession spark, int ranks, int partitions, int rows) {
    StructType schema =
        StructType.fromDDL("n int, pair array<float>").add("vector", SQLDataTypes.VectorType());
    Dataset<Row> frame =
        spark.createDataFrame(
            spark
                .range(0, rows, 1, partitions)
                .toJavaRDD()
                .map(
                    id -> {
                      int i = id.intValue();
                      Vector vector = Vectors.sparse(4, new int[] {i % 4}, new double[] {i});
                      return RowFactory.create(
                          i, new float[] {i + 0.5f, 0}, i % 2 == 1 ? vector.toDense() : vector);
                    }),
            schema);
    String[] names = schema.fieldNames();
    RUNS.set(0);
    Results results =
        SparkRanks.of(spark, ranks)
            .compute(
                List.of(Columns.matrix(frame, names), Columns.sparseMatrix(frame, names)),
                (world, in) -> {
                  RUNS.incrementAndGet();
                  assertEquals(ranks, world.size());
                  assertEquals(Math.max(0, 3L * rows - 2), Sparse.nnz(in.get(1)));
                  return Map.of("dense", in.get(0), "sparse", in.get(1));
                });
    List<Row> back = results.frameOfVectors("dense", "sparse").collectAsList();
    assertEquals(rows, back.size());
    for (int i = 0; i < rows; i++) {
      assertEquals(i, back.get(i).getLong(0));
      assertArrayEquals(expected(i), back.get(i).<Vector>getAs(1).toArray());
      assertArrayEquals(expected(i), back.get(i).<SparseVector>getAs(2).toArray());
    }
    assertEquals(rows, results.frame("dense").count());
    assertTrue(RUNS.get() <= ranks, "reading the results ran the body again");
  }

  private static void typesComeBack(SparkSession spark) {
    long large = (1L << 60) + 1;
    Dataset<Row> frame =
        spark
            .range(0, 3, 1, 2)
            .selectExpr(
                "id + " + large + " as l", "id > 0 as b", "float(id) as f", "1.5 as decimal");
    Results results =
        SparkRanks.of(spark, 2)
            .compute(
                List.of(
                    Columns.matrix(frame, "l", "b"),
                    Columns.vector(frame, "f"),
                    Columns.vector(frame, "decimal")),
                (world, in) -> {
                  Map<String, Tensor> out = new HashMap<>();
                  IntStream.range(0, 3).forEach(i -> out.put("in" + i, in.get(i)));
                  for (DType type : List.of(DType.BOOL, DType.INT8, DType.UINT8, DType.INT32)) {
                    out.put(type.name(), world.arange(198, 201).astype(type));
                  }
                  out.put("scalar", in.get(2).sum());
                  return out;
                });
    Row last =
        results.frame("in0", "in1", "in2", "BOOL", "INT8", "UINT8", "INT32").collectAsList().get(2);
    assertEquals(LongStream.of(large + 2, 1).boxed().toList(), last.getList(1));
    assertEquals(
        Arrays.<Object>asList(2f, 1.5, true, (byte) 200, (short) 200, 200),
        IntStream.range(2, 8).mapToObj(last::get).toList());
    assertEquals(4.5, results.frame("scalar").first().getDouble(1));
    refused(IllegalArgumentException.class, () -> results.frame("in1", "scalar"), "has 3 rows");
    refused(IllegalArgumentException.class, () -> results.frame("other"), "no result other");
  }

  private static void badInputIsNamed(SparkSession spark) {
    refused(
        IllegalStateException.class, () -> SparkRanks.of(spark, 8).run(_ -> {}), "only 7 slots");
    Dataset<Row> frame =
        spark
            .range(0, 4, 1, 2)
            .selectExpr(
                "string(id) as text",
                "nullif(id, 3) as gap",
                "array(1, nullif(id, 0)) as holed",
                "array_repeat(1, int(id / 2)) as ragged");
    refused(IllegalArgumentException.class, () -> Columns.matrix(frame, "text"), "holds string");
    refused(IllegalArgumentException.class, () -> Columns.vector(frame, "holed"), "holds array");
    SparkRanks ranks = SparkRanks.of(spark, 2);
    Map.of("gap", "holds a null", "holed", "holds a null", "ragged", "has rows of 0 and of 1")
        .forEach(
            (name, words) ->
                refused(
                    SparkException.class,
                    () -> ranks.compute(List.of(Columns.matrix(frame, name)), (_, _) -> Map.of()),
                    "the column " + name + " " + words));
    refused(
        SparkException.class,
        () -> ranks.compute(List.of(), (w, _) -> Map.of("x", w.zeros(DType.INT8, 2, 2, 2))),
        "x has 3 axes");
    refused(
        SparkException.class,
        () -> ranks.run(world -> world.comm().broadcast(1, world.rank())),
        "different arguments");
  }

  private static void refused(Class<? extends Throwable> type, Executable call, String words) {
    String message = assertThrows(type, call).getMessage();
    assertTrue(message.contains(words), message);
  }
}
