package dev.tartan.bench;

import dev.tartan.Einsum;
import dev.tartan.Tensor;
import dev.tartan.World;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The instances of the Einsum Benchmark, planning aside, and one small product. */
final class NetworksBench implements Suite {
  @Override
  public void run(World world, String name, Stopwatch watch) throws IOException {
    for (String line : Files.readAllLines(Suite.data("contractions/einsum_benchmark.tsv"))) {
      String[] columns = line.split("\t", -1);
      if (columns[0].equals(name)) {
        List<Tensor> operands = new ArrayList<>();
        for (String shape : columns[7].split(",", -1)) {
          operands.add(
              operand(
                  world, Arrays.stream(shape.split("x", -1)).mapToLong(Long::parseLong).toArray()));
        }
        Einsum einsum = Einsum.of(columns[6], operands);
        var _ = einsum.plan();
        watch.measure(einsum::evaluate, result -> result.sum().toDouble());
        return;
      }
    }
    Tensor a = operand(world, 8, 8);
    watch.measure(() -> Einsum.of("ik,kj->ij", a, a).evaluate(), result -> result.sum().toDouble());
  }

  private static Tensor operand(World world, long... shape) {
    double[] values = new double[(int) Arrays.stream(shape).reduce(1, (x, y) -> x * y)];
    Arrays.setAll(values, i -> (1 + i % 7) / 4.0 / Math.sqrt(values.length));
    return world.replicated().of(values, shape);
  }
}
