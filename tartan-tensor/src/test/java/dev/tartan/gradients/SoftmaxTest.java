package dev.tartan.gradients;

import static java.lang.Double.NaN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tartan.Elementwise;
import dev.tartan.Gradients;
import dev.tartan.Indexing;
import dev.tartan.Reductions;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The functions that losses are made of, at arguments where their definitions overflow. */
class SoftmaxTest {
  private static final double INF = Double.POSITIVE_INFINITY;
  private static final double LN2 = Math.log(2);

  private static void assertHolds(Tensor actual, double... expected) {
    assertArrayEquals(expected, actual.toDoubleArray(), 1e-12);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void extremeLanes(int ranks) {
    double[] pairs = {1000, 1000, -2000, 0, -INF, 5, INF, 1, INF, INF, -INF, -INF, NaN, INF};
    World.run(
        ranks,
        world -> {
          Tensor dense = world.split(1).of(pairs, 7, 2);
          for (Tensor x : List.of(dense, dense.toSparse(), Sparse.fromDense(dense, -INF))) {
            assertHolds(Reductions.softmax(x, 1).get(":, 0"), 0.5, 0, 0, 1, 0.5, NaN, NaN);
            assertHolds(
                Reductions.logSoftmax(x, 1).get(":, 0"), -LN2, -2000, -INF, 0, -LN2, NaN, NaN);
            assertHolds(Reductions.logsumexp(x, 1), 1000 + LN2, 0, 5, INF, INF, -INF, NaN);
          }
          Tensor slope =
              Gradients.of(
                      in -> Reductions.logsumexp(in.getFirst(), 1).sum(), List.of(dense.get(":3")))
                  .gradients()
                  .getFirst();
          assertHolds(slope, 0.5, 0.5, 0, 1, 0, 1);
          assertHolds(Reductions.logsumexp(dense.get(":2, :0"), 1), -INF, -INF);
          assertHolds(Reductions.logsumexp(world.of(new long[] {3, 3})), 3 + LN2);
        });
  }

  @Test
  void sigmoidAndErf() {
    Tensor x = World.local().of(new double[] {-INF, -1000, 0, 1, INF});
    assertHolds(Elementwise.sigmoid(x), 0, 0, 0.5, 1 / (1 + Math.exp(-1)), 1);
    assertHolds(Elementwise.erf(x), -1, -1, 0, 0.8427007929497149, 1);
  }

  @Test
  void oneHot() {
    World.run(
        3,
        world -> {
          Tensor labels = world.split(0).of(new long[] {2, 0});
          assertHolds(Indexing.oneHot(labels, 3), 0, 0, 1, 1, 0, 0);
          assertHolds(Indexing.oneHot(labels.toSparse(), 3), 0, 0, 1, 1, 0, 0);
          assertEquals(DType.BOOL, Indexing.oneHot(labels, 3, DType.BOOL).dtype());
          assertThrows(IndexOutOfBoundsException.class, () -> Indexing.oneHot(labels, 2));
          assertThrows(IndexOutOfBoundsException.class, () -> Indexing.oneHot(labels.sub(1), 3));
        });
  }
}
