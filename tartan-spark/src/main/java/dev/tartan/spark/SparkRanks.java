package dev.tartan.spark;

import static java.util.Objects.requireNonNull;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.spark.internal.Stage;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/**
 * Runs a body on every task of a barrier stage, as the ranks of one {@link World}. All calls are
 * made on the driver, and none is collective.
 *
 * <p>If a rank fails or its executor is lost, the others stop and Spark runs the whole stage again,
 * so a body may run more than once. After Spark's last attempt, its exception names the cause.
 *
 * {@snippet :
 * Results results =
 *     SparkRanks.of(spark, 8).compute(
 *         List.of(Columns.matrix(samples, "features")),
 *         (world, in) -> Map.of("centred", in.get(0).sub(in.get(0).mean(0))));
 * results.frame("centred").show();
 * }
 */
public final class SparkRanks {
  /** A body that Spark can send to the executors. */
  @FunctionalInterface
  public interface Body extends World.Body, Serializable {}

  /** A body with tensors for arguments and results. */
  @FunctionalInterface
  public interface Computation extends Serializable {
    /** Returns tensors of at most two axes, under the same names on every rank. Collective. */
    Map<String, Tensor> apply(World world, List<Tensor> inputs) throws Exception;
  }

  private final SparkSession spark;
  private final int ranks;

  private SparkRanks(SparkSession spark, int ranks) {
    this.spark = spark;
    this.ranks = ranks;
  }

  /** Returns this many ranks, each of which takes a task's slot and {@code spark.task.cpus}. */
  public static SparkRanks of(SparkSession spark, int ranks) {
    if (ranks < 1) {
      throw new IllegalArgumentException("a run needs at least 1 rank, not " + ranks);
    }
    return new SparkRanks(requireNonNull(spark, "spark"), ranks);
  }

  /**
   * Runs the body on every rank, and waits for them.
   *
   * @throws IllegalStateException if the cluster has fewer slots than there are ranks
   */
  public void run(Body body) {
    requireNonNull(body, "body");
    Results _ =
        compute(
            List.of(),
            (world, _) -> {
              body.run(world);
              return Map.of();
            });
  }

  /**
   * Makes a tensor of each input, runs the computation on every rank, and waits for them. The data
   * and the results stay on the executors.
   *
   * @throws IllegalStateException if the cluster has fewer slots than there are ranks
   */
  public Results compute(List<Columns> inputs, Computation computation) {
    requireNonNull(computation, "computation");
    return new Results(
        Stage.run(spark, ranks, inputs.stream().map(Columns::source).toList(), computation::apply));
  }
}
