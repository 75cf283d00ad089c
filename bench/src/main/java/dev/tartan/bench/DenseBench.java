package dev.tartan.bench;

import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.bench.Operands.operand;

import dev.tartan.Einsum;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NdArray;
import dev.tartan.array.Semiring;
import java.io.IOException;
import java.util.Arrays;

/** Matrix products, one tensor contraction, axis permutations and semirings. */
final class DenseBench implements Suite {
  /** Fuzzy logic's semiring, which neither Tartan nor GraphBLAS has built in. */
  private static final Semiring LUKASIEWICZ =
      Semiring.ofDouble("lukasiewicz", 0, Math::max, 1, (x, y) -> Math.max(x + y - 1, 0));

  @Override
  public void run(World world, String name, Stopwatch watch) throws IOException {
    String[] words = name.split(" ", -1);
    switch (words[0]) {
      case "matmul" -> {
        Tensor a = square(world, words[1], words[2]);
        Tensor b = square(world, words[1], words[3]);
        watch.measure(() -> a.matmul(b), Operands::secondSlab);
      }
      case "gram" -> {
        Tensor a = operand(world, FLOAT64, 128, 262_144).resplit(1);
        watch.measure(() -> a.matmul(a.transpose()), Operands::secondSlab);
      }
      case "einsum" -> {
        Tensor a = operand(world, FLOAT64, 64, 64, 64, 64);
        Tensor b = operand(world, FLOAT64, 64, 64, 64, 64);
        watch.measure(() -> Einsum.of(words[1], a, b).evaluate(), Operands::secondSlab);
      }
      case "permute" -> permute(world, words[1], words[2], watch);
      default -> {
        Semiring semiring = words[0].equals("min-plus") ? Semiring.MIN_PLUS : LUKASIEWICZ;
        Tensor a = square(world, words[1], "0");
        Tensor b = square(world, words[1], "0");
        watch.measure(
            () -> Einsum.of("ik,kj->ij", a, b).over(semiring).evaluate(), Operands::secondSlab);
      }
    }
  }

  private static Tensor square(World world, String side, String split) {
    Tensor matrix = operand(world, FLOAT64, Long.parseLong(side), Long.parseLong(side));
    return split.equals("none") ? matrix.replicate() : matrix.resplit(Integer.parseInt(split));
  }

  /** A tensor's transpose is a view, so each rank copies the view of its own part. */
  private static void permute(World world, String sizes, String order, Stopwatch watch)
      throws IOException {
    long[] shape = Arrays.stream(sizes.split("x", -1)).mapToLong(Long::parseLong).toArray();
    int[] axes = order.chars().map(Character::getNumericValue).toArray();
    double size = (double) Arrays.stream(shape).reduce(1, (x, y) -> x * y);
    NdArray part = world.split(0).arange(0.0, size, 1.0).reshape(shape).local();
    watch.measure(
        () -> part.transpose(axes).copy(), copy -> world.fromLocal(copy).sum().toDouble());
  }
}
