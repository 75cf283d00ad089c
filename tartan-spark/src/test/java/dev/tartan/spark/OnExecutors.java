package dev.tartan.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Tensor;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Two executors, each a process with two slots. */
final class OnExecutors {
  private static final int RANKS = 4;
  private static final int SIDE = 400;

  private OnExecutors() {}

  static void main() throws IOException {
    try (SparkSession spark = Sessions.on("local-cluster[2,2,1024]").getOrCreate()) {
      InOneJvm.rowsKeepTheirOrder(spark, 3, 5, 5000);
      onlyTheStageListensAndOnlyToItsOwn(spark);
      aKilledExecutorCostsOneAttempt(spark);
    }
    System.out.println("all passed");
  }

  private static void onlyTheStageListensAndOnlyToItsOwn(SparkSession spark) {
    Set<String> usual = listenersOfAll(spark);
    SparkRanks.of(spark, RANKS)
        .run(
            world -> {
              long[] processes = world.comm().allGather(ProcessHandle.current().pid());
              assertEquals(2, Arrays.stream(processes).distinct().count());
              List<String> opened = listeners().stream().filter(l -> !usual.contains(l)).toList();
              assertEquals(2, opened.size(), opened.toString());
              for (String listener : opened) {
                String[] parts = listener.split(":", -1);
                assertTrue(parts[0].endsWith("0100007F"), listener + " is not on 127.0.0.1 alone");
                Stranger.isTurnedAwayAt(
                    InetAddress.getLoopbackAddress(), Integer.parseInt(parts[1], 16));
              }
              assertEquals(4950, world.split(0).arange(100).sum().toLong());
            });
    assertEquals(usual, listenersOfAll(spark));
  }

  private static Set<String> listenersOfAll(SparkSession spark) {
    return new HashSet<>(
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(List.of(1, 2, 3, 4), RANKS)
            .flatMap(_ -> listeners().iterator())
            .collect());
  }

  /** This process's listening TCP sockets, as the kernel spells their addresses. */
  private static List<String> listeners() throws IOException {
    Set<String> own = new HashSet<>();
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      for (Path descriptor : descriptors.toList()) {
        try {
          own.add(Files.readSymbolicLink(descriptor).toString());
        } catch (IOException closedMeanwhile) {
          // It was no listener that matters.
        }
      }
    }
    return Stream.concat(socketsIn("tcp").stream(), socketsIn("tcp6").stream())
        .map(line -> line.strip().split(" +", -1))
        .filter(fields -> fields[3].equals("0A") && own.contains("socket:[" + fields[9] + "]"))
        .map(fields -> fields[1])
        .toList();
  }

  private static List<String> socketsIn(String table) throws IOException {
    Path path = Path.of("/proc/self/net", table);
    return Files.exists(path) ? Files.readAllLines(path) : List.of();
  }

  private static void aKilledExecutorCostsOneAttempt(SparkSession spark) {
    // Row i is full of i, so that element (i, j) of the square is i times the sum of all i.
    Dataset<Row> rows =
        spark
            .range(0, SIDE, 1, 3)
            .selectExpr("array_repeat(double(id), " + SIDE + ") as a")
            .cache();
    Results results =
        SparkRanks.of(spark, RANKS)
            .compute(
                List.of(Columns.matrix(rows, "a")),
                (world, in) -> {
                  int attempt = TaskContext.get().stageAttemptNumber();
                  world.comm().barrier();
                  if (attempt == 0 && world.rank() == 1) {
                    Runtime.getRuntime().halt(137);
                  }
                  Tensor square = in.get(0).matmul(in.get(0));
                  return Map.of("square", square, "attempt", world.scalar((long) attempt));
                });
    assertTrue(results.frame("attempt").first().getLong(1) > 0);
    List<Row> square = results.frameOfVectors("square").collectAsList();
    assertEquals(SIDE, square.size());
    for (Row row : square) {
      double[] expected = new double[SIDE];
      Arrays.fill(expected, (double) row.getLong(0) * SIDE * (SIDE - 1) / 2);
      assertEquals(Vectors.dense(expected), row.get(1));
    }
  }
}
