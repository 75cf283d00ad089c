package dev.tartan.bench;

import dev.tartan.World;
import dev.tartan.array.Monoid;
import dev.tartan.array.NdArray;
import dev.tartan.comm.Communicator;
import dev.tartan.comm.Neighborhood;
import java.io.IOException;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Collectives into a reused buffer, as in C. A case is an operation and its bytes a rank. */
final class CommBench implements Suite {
  @Override
  public void run(World world, String name, Stopwatch watch) throws IOException {
    Communicator comm = world.comm();
    String[] words = name.split("-", -1);
    int count = Integer.parseInt(words[1]) / Double.BYTES;
    double rank = comm.rank();
    if (count == 1) {
      watch.measure(() -> comm.allReduce(rank, Monoid.SUM), sum -> sum);
      return;
    }
    NdArray source = NdArray.of(IntStream.range(0, count).mapToDouble(i -> i + rank).toArray());
    NdArray target = source.copy();
    int[] neighbors = {
      Math.floorMod(comm.rank() - 1, comm.size()), Math.floorMod(comm.rank() + 1, comm.size())
    };
    Neighborhood ring = comm.graph(neighbors, neighbors);
    Supplier<NdArray> work =
        switch (words[0]) {
          case "allReduce" -> () -> comm.reduction(source, Monoid.SUM).into(target).toAll();
          case "allToAll" -> () -> comm.exchange(source).into(target).allToAll().data();
          default -> () -> comm.exchange(source).into(target).neighborAllToAll(ring).data();
        };
    watch.measure(work, CommBench::checksum);
  }

  private static double checksum(NdArray result) {
    double[] values = result.toDoubleArray();
    return IntStream.range(0, values.length).mapToDouble(i -> values[i] * (i % 7 + 1)).sum();
  }
}
