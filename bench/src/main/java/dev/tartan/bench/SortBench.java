package dev.tartan.bench;

import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Sorting;
import dev.tartan.Tensor;
import dev.tartan.World;
import java.io.IOException;

/** Tartan's side of {@code suites/sort.py}. */
final class SortBench implements Suite {
  private static final long COUNT = 100_000_000;
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  @Override
  public void run(World world, String name, Stopwatch watch) throws IOException {
    Tensor values = world.fromFunction(index -> hash(index[0]), COUNT);
    watch.measure(
        () -> Sorting.sort(values),
        sorted -> Indexing.get(sorted, Index.to(COUNT / 3)).sum().toDouble());
  }

  static double hash(long index) {
    long x = index * MULTIPLIER;
    return (double) (((x ^ (x >> 32)) * MULTIPLIER) >> 11) * 0x1p-53;
  }
}
