package dev.tartan.spark;

import dev.tartan.Linalg;
import dev.tartan.Tensor;
import dev.tartan.testkit.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.ml.feature.PCA;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.mllib.linalg.DenseMatrix;
import org.apache.spark.mllib.linalg.Matrix;
import org.apache.spark.mllib.linalg.distributed.BlockMatrix;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import scala.Tuple2;

/** One turn of bench/suites/spark.py: from cached DataFrames to a result, on two executors. */
final class SparkBench {
  private static final int RANKS = 2;
  private static final int ORDER = 4096;
  private static final int BLOCK = 1024;
  private static final int SAMPLES = 500_000;
  private static final int FEATURES = 200;
  private static final int COMPONENTS = 10;

  /** A second call that takes longer is the last. */
  private static final double LONG_CALL_SECONDS = 20;

  private SparkBench() {}

  /** Takes a folder for Spark's files, {@code product} or {@code pca}, and the side. */
  static void main(String[] args) throws IOException {
    if (args.length == 3) {
      Subprocess driver =
          Sessions.driver(Path.of(args[0]), List.of(), SparkBench.class, args[1], args[2]);
      System.out.print(driver.run().succeeded().out());
      return;
    }
    try (SparkSession spark =
        Sessions.on("local-cluster[2,1,4096]")
            .config("spark.executor.memory", "4g")
            .getOrCreate()) {
      // Waits for both executors, so that each caches a half.
      SparkRanks ranks = SparkRanks.of(spark, RANKS);
      ranks.run(_ -> {});
      boolean isTartan = args[1].equals("tartan");
      if (args[0].equals("product")) {
        Dataset<Row> a = cached(spark, ORDER, ORDER, 0);
        Dataset<Row> b = cached(spark, ORDER, ORDER, ORDER);
        measure(isTartan ? () -> product(ranks, a, b) : () -> productInMllib(a, b));
      } else {
        Dataset<Row> x = cached(spark, SAMPLES, FEATURES, 0);
        measure(isTartan ? () -> pca(ranks, x) : () -> pcaInMllib(x));
      }
    }
  }

  private static Dataset<Row> cached(SparkSession spark, int rows, int columns, long seed) {
    JavaRDD<Row> data =
        spark
            .range(0, rows, 1, RANKS)
            .toJavaRDD()
            .map(
                id -> {
                  SplittableRandom random = new SplittableRandom(seed + id);
                  double[] row = new double[columns];
                  Arrays.setAll(row, j -> random.nextDouble() * (1 + j % 37));
                  return RowFactory.create(id, Vectors.dense(row));
                });
    Dataset<Row> frame =
        spark
            .createDataFrame(
                data, StructType.fromDDL("id long").add("x", SQLDataTypes.VectorType()))
            .cache();
    long _ = frame.count();
    return frame;
  }

  /** The sum of the product's elements, read from the resulting DataFrame. */
  private static double product(SparkRanks ranks, Dataset<Row> a, Dataset<Row> b) {
    return ranks
        .compute(
            List.of(Columns.matrix(a, "x"), Columns.matrix(b, "x")),
            (_, in) -> Map.of("c", in.get(0).matmul(in.get(1))))
        .frameOfVectors("c")
        .toJavaRDD()
        .mapToDouble(row -> Arrays.stream(row.<Vector>getAs(1).toArray()).sum())
        .sum();
  }

  private static double productInMllib(Dataset<Row> a, Dataset<Row> b) {
    return blocks(a)
        .multiply(blocks(b))
        .blocks()
        .toJavaRDD()
        .mapToDouble(block -> Arrays.stream(block._2().toArray()).sum())
        .sum();
  }

  /** Cuts the rows where they lie: toBlockMatrix serializes each element, and takes minutes. */
  private static BlockMatrix blocks(Dataset<Row> frame) {
    return new BlockMatrix(
        frame.toJavaRDD().mapPartitions(SparkBench::cut).rdd(), BLOCK, BLOCK, ORDER, ORDER);
  }

  private static Iterator<Tuple2<Tuple2<Object, Object>, Matrix>> cut(Iterator<Row> rows) {
    Map<Tuple2<Object, Object>, double[]> blocks = new HashMap<>();
    rows.forEachRemaining(
        row -> {
          int id = (int) row.getLong(0);
          double[] values = row.<Vector>getAs(1).toArray();
          for (int column = 0; column < ORDER / BLOCK; column++) {
            double[] block =
                blocks.computeIfAbsent(
                    new Tuple2<>(id / BLOCK, column), _ -> new double[BLOCK * BLOCK]);
            for (int j = 0; j < BLOCK; j++) {
              block[j * BLOCK + id % BLOCK] = values[column * BLOCK + j];
            }
          }
        });
    return blocks.entrySet().stream()
        .map(
            block ->
                new Tuple2<Tuple2<Object, Object>, Matrix>(
                    block.getKey(), new DenseMatrix(BLOCK, BLOCK, block.getValue())))
        .iterator();
  }

  /** Brings the components to the driver, as MLlib does, and returns the variance explained. */
  private static double pca(SparkRanks ranks, Dataset<Row> samples) {
    Results results =
        ranks.compute(
            List.of(Columns.matrix(samples, "x")),
            (_, in) -> {
              Tensor centred = in.get(0).sub(in.get(0).mean(0));
              Linalg.Eigh all = Linalg.eigh(centred.transpose().matmul(centred));
              String largest = -COMPONENTS + ":";
              return Map.of(
                  "share", all.values().get(largest).div(all.values().sum()),
                  "component", all.vectors().transpose().get(largest));
            });
    return results.frame("share", "component").collectAsList().stream()
        .mapToDouble(row -> row.getDouble(1))
        .sum();
  }

  private static double pcaInMllib(Dataset<Row> samples) {
    PCA pca = new PCA().setInputCol("x").setOutputCol("scores").setK(COMPONENTS);
    return Arrays.stream(pca.fit(samples).explainedVariance().toArray()).sum();
  }

  /** Prints the median of the calls after the first, and the peak memory of all processes. */
  private static void measure(DoubleSupplier work) throws IOException {
    double[] seconds = new double[4];
    double checksum = 0;
    for (int i = 0; i < seconds.length; i++) {
      long start = System.nanoTime();
      checksum = work.getAsDouble();
      seconds[i] = (double) (System.nanoTime() - start) / 1e9;
      if (i == 1 && seconds[i] > LONG_CALL_SECONDS) {
        seconds = Arrays.copyOf(seconds, 2);
      }
    }
    System.out.println("seconds of each call: " + Arrays.toString(seconds));
    Arrays.sort(seconds, 1, seconds.length);
    long peak = peakBytes(ProcessHandle.current());
    for (ProcessHandle executor : ProcessHandle.current().children().toList()) {
      peak += peakBytes(executor);
    }
    System.out.println(
        "result " + seconds[seconds.length / 2] + " " + seconds[0] + " " + checksum + " " + peak);
  }

  private static long peakBytes(ProcessHandle process) throws IOException {
    String status = Files.readString(Path.of("/proc/" + process.pid() + "/status"));
    return 1024 * Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1"));
  }
}
