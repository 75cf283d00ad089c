package dev.tartan.bench;

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.Linalg;
import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.World;
import java.io.IOException;
import java.util.function.Supplier;

/**
 * Tartan's side of {@code suites/linalg.py}. The matrices are split by rows, as they usually are.
 */
final class LinalgBench implements Suite {
  private static final long INVERSES = 200_000;

  @Override
  public void run(World world, String name, Stopwatch watch) throws IOException {
    if (name.equals("inverses-of-order-3")) {
      Tensor stack =
          world.split(0).fromFunction(at -> noise(9 * at[0] + 3 * at[1] + at[2]), INVERSES, 3, 3);
      watch.measure(() -> Linalg.inv(stack), x -> Linalg.vectorNorm(x, 1).toDouble());
      return;
    }
    String[] words = name.split("-", -1);
    long n = Long.parseLong(words[1]);
    long shift = words[0].equals("cholesky") ? n : 0;
    Tensor a =
        world
            .split(0)
            .fromFunction(
                at -> noise(at[0] * n + at[1]) + (double) (at[0] == at[1] ? shift : 0), n, n);
    Tensor b = world.ones(FLOAT64, n);
    Supplier<Tensor> work =
        switch (words[0]) {
          case "cholesky" -> () -> Linalg.cholesky(a);
          case "solve" -> () -> Linalg.solve(a, b);
          case "qr" -> () -> Linalg.qr(a).r();
          case "eigh" -> () -> Linalg.eigh(a).values();
          default -> () -> Linalg.svd(a).s();
        };
    watch.measure(work, x -> Linalg.vectorNorm(x.ndim() == 2 ? Shapes.diag(x) : x, 1).toDouble());
  }

  /** Numbers from -0.5 to 0.5 that the peers can make too. */
  private static double noise(long index) {
    return SortBench.hash(index + 1);
  }
}
