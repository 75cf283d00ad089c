package dev.tartan.bench;

import dev.tartan.Einsum;
import dev.tartan.Linalg;
import dev.tartan.Tensor;
import dev.tartan.Tiled;
import dev.tartan.World;
import dev.tartan.array.Monoid;
import dev.tartan.array.NativeMemory;
import java.io.IOException;
import java.util.function.ToDoubleFunction;

/** The ladder contraction on antisymmetric tensors, and on dense ones with the same entries. */
final class TiledBench implements Suite {
  private static final long VIRTUAL = 96;
  private static final long OCCUPIED = 24;

  /** The side that stores every entry. */
  static final class Dense implements Suite {
    @Override
    public void run(World world, String name, Stopwatch watch) throws IOException {
      ladder(world, false, watch);
    }
  }

  @Override
  public void run(World world, String name, Stopwatch watch) throws IOException {
    ladder(world, !name.contains("dense"), watch);
  }

  private static void ladder(World world, boolean tiled, Stopwatch watch) throws IOException {
    Tensor v = antisymmetric(world, tiled, VIRTUAL);
    Tensor t = antisymmetric(world, tiled, OCCUPIED);
    Einsum ladder = Einsum.of("abcd,cdij->abij", v, t);
    watch.measure(ladder::evaluate, result -> Linalg.vectorNorm(result, 2).toDouble());
    reportTensorMemory(world, tiled, ladder);
  }

  /** The harness sees only resident memory, which includes the JVM's own. */
  private static void reportTensorMemory(World world, boolean tiled, Einsum ladder) {
    NativeMemory.trim();
    NativeMemory.resetPeak();
    Tensor _ = ladder.evaluate();
    long peak = world.comm().allReduce(NativeMemory.peakBytes(), Monoid.SUM);
    if (world.rank() == 0) {
      System.err.printf(
          "%s ladder on %d ranks: peak tensor memory %.1f MB%n",
          tiled ? "tiled" : "dense", world.size(), peak / 1e6);
    }
  }

  private static Tensor antisymmetric(World world, boolean tiled, long columns) {
    long[] shape = {VIRTUAL, VIRTUAL, columns, columns};
    ToDoubleFunction<long[]> entry =
        at ->
            (double) ((at[0] - at[1]) * (at[2] - at[3]))
                / (double) (VIRTUAL * columns * (1 + (at[0] + at[1] + at[2] + at[3]) % 7));
    return tiled
        ? Tiled.of(shape).antisymmetric(0, 1).antisymmetric(2, 3).fromFunction(world, entry)
        : world.fromFunction(entry, shape);
  }
}
