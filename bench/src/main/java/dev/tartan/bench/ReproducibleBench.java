package dev.tartan.bench;

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.Einsum;
import dev.tartan.Krylov;
import dev.tartan.Tensor;
import dev.tartan.World;
import java.io.IOException;
import java.util.Arrays;

/** What reproducible mode costs: Tartan's side of {@code suites/reproducible.py}. */
final class ReproducibleBench implements Suite {
  private static final int CG_STEPS = 50;

  @Override
  public void run(World world, String name, Stopwatch watch) throws IOException {
    System.setProperty("tartan.reproducible", String.valueOf(name.endsWith(" reproducible")));
    String[] words = name.split(" ", -1);
    switch (words[0]) {
      case "sparse" -> new SparseBench().run(world, words[1], watch);
      case "cg" -> {
        Tensor a = SparseBench.matrix(world, words[1]);
        Tensor b = Operands.noise(world, 1, FLOAT64, a.extent(0));
        watch.measure(() -> Krylov.cg(a, b, 0, CG_STEPS).x(), x -> x.sum().toDouble());
      }
      default -> {
        Tensor a = Operands.noise(world, 1, FLOAT64, shape(words[1]));
        Tensor b = Operands.noise(world, 2, FLOAT64, shape(words[2]));
        watch.measure(() -> Einsum.of(words[0], a, b).evaluate(), c -> c.sum().toDouble());
      }
    }
  }

  private static long[] shape(String extents) {
    return Arrays.stream(extents.split("x", -1)).mapToLong(Long::parseLong).toArray();
  }
}
