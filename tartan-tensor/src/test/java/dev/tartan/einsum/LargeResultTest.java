package dev.tartan.einsum;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Einsum;
import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.World;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shards of 4 MiB and more may lie in another memory order, and each rank chooses its own. */
class LargeResultTest {
  private static final int B = 30;
  private static final int C = 26;
  private static final int D = 22;
  private static final int K = 5;

  private static final List<UnaryOperator<Tensor>> USES =
      List.of(
          t -> t,
          t -> t.add(t.get("::-1")),
          t -> t.sum(1, 2),
          t -> t.reshape(B, -1),
          t -> t.resplit(3),
          t -> Einsum.of("adbc,d->cab", t, t.get("0, :, 0, 0")).evaluate());

  /** 31 rows are just over 4 MiB, and 30 just under. */
  @ParameterizedTest
  @CsvSource({"1, 31, 1", "2, 61, 1", "3, 93, 3"})
  void equalsANaiveLoopWhateverIsDoneNext(int ranks, int rows, int reordered) {
    SplittableRandom random = new SplittableRandom(rows);
    double[] left = random.ints((long) rows * B * K, -4, 5).asDoubleStream().toArray();
    double[] right = random.ints((long) K * C * D, -4, 5).asDoubleStream().toArray();
    double[] expected = naive(rows, left, right);
    World.run(
        ranks,
        world -> {
          Tensor a = world.split(0).of(left, rows, B, K);
          Tensor b = world.replicated().of(right, K, C, D);
          Tensor product = Einsum.of("abk,kcd->adbc", a, b).evaluate();
          assertEquals(world.rank() >= reordered, product.local().isContiguous());

          Tensor plain = world.split(0).of(expected, rows, D, B, C);
          for (UnaryOperator<Tensor> use : USES) {
            try (Scope _ = world.scope()) {
              assertArrayEquals(
                  use.apply(plain).add(0.0).toDoubleArray(),
                  use.apply(product).add(0.0).toDoubleArray());
            }
          }
        });
  }

  private static double[] naive(int rows, double[] left, double[] right) {
    double[] out = new double[rows * D * B * C];
    for (int at = 0; at < out.length; at++) {
      int c = at % C;
      int b = at / C % B;
      int d = at / (C * B) % D;
      int a = at / (C * B * D);
      for (int k = 0; k < K; k++) {
        out[at] += left[(a * B + b) * K + k] * right[(k * C + c) * D + d];
      }
    }
    return out;
  }
}
