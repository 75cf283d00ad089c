package dev.tartan.spark.internal;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.comm.Codec;
import dev.tartan.comm.internal.remote.RemoteJob;
import dev.tartan.internal.WorldHandle;
import java.io.Serializable;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.BarrierTaskInfo;
import org.apache.spark.SparkEnv;
import scala.Function1;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;

/** One task of the barrier stage, as a rank: blocks of inputs in, keyed blocks of results out. */
record RankTask(List<Layout> layouts, Stage.Work work, Secret secret)
    implements Function1<
            scala.collection.Iterator<byte[]>, scala.collection.Iterator<Tuple2<Long, byte[]>>>,
        Serializable {

  @Override
  public scala.collection.Iterator<Tuple2<Long, byte[]>> apply(
      scala.collection.Iterator<byte[]> blocks) {
    BarrierTaskContext context = BarrierTaskContext.get();
    int rank = context.partitionId();
    List<Outlet> outlets = new ArrayList<>();
    try {
      run(context, world -> outlets.addAll(compute(world, CollectionConverters.asJava(blocks))));
    } catch (RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IllegalStateException("rank " + rank + " failed: " + e, e);
    }
    Iterator<byte[]> descriptions =
        outlets.stream().filter(_ -> rank == 0).map(each -> each.description().encode()).iterator();
    return CollectionConverters.asScala(
        Iterators.concat(
            List.of(
                Shuffles.keyed(rank, Iterators.concat(outlets)),
                Shuffles.keyed(context.numPartitions(), descriptions))));
  }

  private void run(BarrierTaskContext context, World.Body body) throws Exception {
    BarrierTaskInfo[] tasks = context.getTaskInfos();
    Secret own = secret.derive(context.stageId() + "." + context.stageAttemptNumber());
    String executor = SparkEnv.get().executorId();
    try (Mesh mesh =
        new Mesh(context.partitionId(), tasks.length, executor, own, context::isInterrupted)) {
      String host = SparkEnv.get().blockManager().blockManagerId().host();
      if (Arrays.stream(tasks).map(BarrierTaskInfo::address).distinct().count() > 1) {
        mesh.listen(InetAddress.getByName(host));
      }
      mesh.connect(Introductions.exchange(context, mesh.card()));
      RemoteJob.run(
          mesh.station(),
          mesh.node(),
          context.cpuAmount().intValue(),
          comm -> WorldHandle.run(comm, body));
    }
  }

  private List<Outlet> compute(World world, Iterator<byte[]> blocks) throws Exception {
    List<Intake> intakes = layouts.stream().map(Intake::new).toList();
    blocks.forEachRemaining(
        encoded -> {
          RowBlock block = RowBlock.decode(encoded);
          intakes.get(block.tensor()).add(block);
        });
    List<Tensor> inputs = intakes.stream().map(intake -> intake.toTensor(world)).toList();
    Map<String, Tensor> results = new TreeMap<>(work.apply(world, inputs));
    List<List<String>> names =
        world.comm().objects(Codec.STRING.list()).allGather(List.copyOf(results.keySet()));
    if (names.stream().distinct().count() > 1) {
      throw new IllegalArgumentException("the ranks returned results of different names: " + names);
    }
    List<Outlet> outlets = new ArrayList<>();
    results.forEach(
        (name, tensor) -> {
          if (!tensor.world().equals(world)) {
            throw new IllegalArgumentException("the result " + name + " is of another world");
          }
          outlets.add(new Outlet(outlets.size(), name, tensor));
        });
    return outlets;
  }
}
