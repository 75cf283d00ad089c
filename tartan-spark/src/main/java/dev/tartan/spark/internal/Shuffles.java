package dev.tartan.spark.internal;

import java.util.Iterator;
import org.apache.spark.NarrowDependency;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;

/** Moves blocks between partitions, and keeps their order. */
final class Shuffles {
  private Shuffles() {}

  /** Sends equal ranges of sources to each partition. A key is a source and a position in it. */
  private static final class BySource extends Partitioner {
    private static final long serialVersionUID = 1;

    private final int sources;
    private final int partitions;

    BySource(int sources, int partitions) {
      this.sources = sources;
      this.partitions = partitions;
    }

    @Override
    public int numPartitions() {
      return partitions;
    }

    @Override
    public int getPartition(Object key) {
      return (int) (((Long) key >>> Integer.SIZE) * partitions / sources);
    }
  }

  static Iterator<Tuple2<Long, byte[]>> keyed(int source, Iterator<byte[]> blocks) {
    return Iterators.numbered(
        blocks, (position, block) -> new Tuple2<>((long) source << Integer.SIZE | position, block));
  }

  static JavaRDD<byte[]> inOrder(JavaRDD<Tuple2<Long, byte[]>> keyed, int sources, int partitions) {
    return JavaPairRDD.fromJavaRDD(keyed)
        .repartitionAndSortWithinPartitions(new BySource(sources, partitions))
        .values();
  }

  /** The same blocks in a partition for each rank, moved only if they must be. */
  static JavaRDD<byte[]> toRanks(JavaRDD<byte[]> blocks, int ranks) {
    return suitsABarrier(blocks.rdd(), ranks)
        ? blocks
        : inOrder(
            blocks.mapPartitionsWithIndex(Shuffles::keyed, false),
            blocks.getNumPartitions(),
            ranks);
  }

  /** Spark wants as many partitions throughout a barrier stage, and no other barrier in it. */
  private static boolean suitsABarrier(RDD<?> rdd, int ranks) {
    return rdd.getNumPartitions() == ranks
        && !rdd.isBarrier()
        && CollectionConverters.asJava(rdd.dependencies()).stream()
            .allMatch(on -> !(on instanceof NarrowDependency) || suitsABarrier(on.rdd(), ranks));
  }
}
