package dev.tartan.spark.internal;

import dev.tartan.Tensor;
import dev.tartan.World;
import java.io.Serializable;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.PartitionPruningRDD;
import org.apache.spark.sql.SparkSession;
import scala.Function1;
import scala.Tuple2;
import scala.reflect.ClassTag;

/**
 * The driver's side of a run. The barrier stage ends in a shuffle, even with no results, because
 * Spark does not retry one that ends a job.
 */
public final class Stage {
  /** What the ranks compute. */
  public interface Work extends Serializable {
    Map<String, Tensor> apply(World world, List<Tensor> inputs) throws Exception;
  }

  /** Executors register some time after the application starts, or after one is lost. */
  private static final Duration START_UP = Duration.ofSeconds(60);

  private static final Duration REPLACEMENT = Duration.ofSeconds(15);

  private record Below(int limit) implements Function1<Object, Object>, Serializable {
    @Override
    public Object apply(Object partition) {
      return (Integer) partition < limit;
    }
  }

  private Stage() {}

  public static Stored run(SparkSession session, int ranks, List<Source> inputs, Work work) {
    if (!(session instanceof org.apache.spark.sql.classic.SparkSession spark)) {
      throw new IllegalArgumentException(
          "Spark Connect has no barrier stages; use a classic session");
    }
    requireSlots(spark.sparkContext(), ranks);
    JavaRDD<byte[]> blocks =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(Collections.<byte[]>emptyList(), ranks);
    for (int i = 0; i < inputs.size(); i++) {
      JavaRDD<byte[]> input = Shuffles.toRanks(inputs.get(i).blocks(i), ranks);
      // Spark runs a task where the first of the zipped partitions is cached.
      blocks =
          i == 0
              ? input
              : blocks.zipPartitions(input, (some, more) -> Iterators.concat(List.of(some, more)));
    }
    RankTask task =
        new RankTask(inputs.stream().map(Source::layout).toList(), work, Secret.random());
    ClassTag<Tuple2<Long, byte[]>> pairs = ClassTag.apply(Tuple2.class);
    JavaRDD<Tuple2<Long, byte[]>> keyed =
        blocks.rdd().barrier().mapPartitions(task, false, pairs).toJavaRDD();
    // One more partition holds the results' descriptions, and is all that the driver reads.
    JavaRDD<byte[]> shuffled = Shuffles.inOrder(keyed, ranks + 1, ranks + 1);
    List<Stored.Description> tensors =
        shuffled.collectPartitions(new int[] {ranks})[0].stream()
            .map(Stored.Description::decode)
            .toList();
    return new Stored(
        spark, tensors, PartitionPruningRDD.create(shuffled.rdd(), new Below(ranks)).toJavaRDD());
  }

  /** Spark itself would go on trying for ten minutes. */
  private static void requireSlots(SparkContext context, int ranks) {
    long deadline =
        Math.max(
            context.startTime() + START_UP.toMillis(),
            System.currentTimeMillis() + REPLACEMENT.toMillis());
    while (slots(context) < ranks) {
      if (context.isLocal()
          || System.currentTimeMillis() > deadline
          || Thread.currentThread().isInterrupted()) {
        throw new IllegalStateException(
            ("%d ranks must run at once, but Spark has only %d slots for tasks; ask for fewer"
                    + " ranks, add executors or cores, or lower spark.task.cpus")
                .formatted(ranks, slots(context)));
      }
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
  }

  private static int slots(SparkContext context) {
    return context.maxNumConcurrentTasks(context.resourceProfileManager().defaultResourceProfile());
  }
}
