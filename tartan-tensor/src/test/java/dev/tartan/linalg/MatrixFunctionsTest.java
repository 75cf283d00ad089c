package dev.tartan.linalg;

import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.linalg.Matrices.assertClose;
import static dev.tartan.linalg.Matrices.assertRefused;
import static dev.tartan.linalg.Matrices.diagonal;
import static dev.tartan.linalg.Matrices.whole;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Linalg;
import dev.tartan.Linalg.MatrixNorm;
import dev.tartan.Tensor;
import dev.tartan.World;
import org.junit.jupiter.api.Test;

/** The functions that are built on the factorizations, against closed forms. */
class MatrixFunctionsTest {
  private static final World WORLD = World.local();

  private static Tensor twoByTwo(double... values) {
    return WORLD.of(values, 2, 2);
  }

  @Test
  void exponentials() {
    for (double t : new double[] {0, 1e-9, 1, 100}) {
      assertArrayEquals(
          new double[] {Math.cos(t), -Math.sin(t), Math.sin(t), Math.cos(t)},
          Linalg.expm(twoByTwo(0, -t, t, 0)).toDoubleArray(),
          1e-15 * (1 + t));
    }
    // Halving by the norm would lose half of the diagonal's digits.
    double[] triangle = Linalg.expm(twoByTwo(1, 1e9, 0, -1)).toDoubleArray();
    assertEquals(Math.E, triangle[0], 1e-14);
    assertEquals(Math.sinh(1), triangle[1] / 1e9, 1e-14);
    // Moler and Van Loan's matrix, with eigenvalues -1 and -17.
    double slow = Math.exp(-1);
    double fast = Math.exp(-17);
    assertArrayEquals(
        new double[] {
          3 * fast - 2 * slow, 1.5 * (slow - fast), 4 * (fast - slow), 3 * slow - 2 * fast
        },
        Linalg.expm(twoByTwo(-49, 24, -64, 31)).toDoubleArray(),
        1e-13);
    assertClose(
        Matrices.complex(
            new double[] {Math.cos(2), 0, 0, Math.cos(2)},
            new double[] {0, Math.sin(2), Math.sin(2), 0},
            2,
            2),
        Linalg.expm(WORLD.of(Matrices.complex(new double[4], new double[] {0, 2, 2, 0}, 2, 2)))
            .local(),
        1e-15);
    assertRefused("NaN", () -> Linalg.expm(twoByTwo(1, Double.NaN, 0, 1)));
    assertRefused("NaN", () -> Linalg.expm(twoByTwo(1, Double.POSITIVE_INFINITY, 0, 1)));
  }

  @Test
  void powers() {
    Tensor step = WORLD.of(new long[] {1, 1, 1, 0}, 2, 2);
    assertEquals(2880067194370816120L, Linalg.matrixPower(step, 90).toLongArray()[1]);
    assertArrayEquals(
        new long[] {8, 5, 5, 3}, Linalg.matrixPower(step.toSparse(), 5).toLongArray());
    assertArrayEquals(
        new double[] {-1, 2, 2, -3}, Linalg.matrixPower(step, -3).toDoubleArray(), 1e-14);
    assertArrayEquals(new long[] {1, 0, 0, 1}, Linalg.matrixPower(step, 0).toLongArray());
    assertTrue(Linalg.matrixPower(step.toSparse(), 0).isSparse());
    assertArrayEquals(
        new double[] {1, 0, 0, 1},
        Linalg.matrixPower(twoByTwo(0, 1, 1, 0), Long.MIN_VALUE).toDoubleArray());
  }

  @Test
  void conditionsAndRanks() {
    Tensor a = twoByTwo(1, 2, 3, 4);
    assertEquals((15 + Math.sqrt(221)) / 2, Linalg.cond(a).toDouble(), 1e-13);
    assertEquals(21, Linalg.cond(a, MatrixNorm.ONE).toDouble(), 1e-13);
    assertEquals(15, Linalg.cond(a, MatrixNorm.FROBENIUS).toDouble(), 1e-13);
    assertEquals(17, Linalg.cond(a, MatrixNorm.NUCLEAR).toDouble(), 1e-13);
    for (MatrixNorm norm : MatrixNorm.values()) {
      assertEquals(Double.POSITIVE_INFINITY, Linalg.cond(twoByTwo(1, 0, 0, 0), norm).toDouble());
      assertEquals(Double.POSITIVE_INFINITY, Linalg.cond(a.mul(0), norm).toDouble());
    }
    Tensor counting = WORLD.arange(60).reshape(5, 12).mul(0.1);
    assertEquals(2, Linalg.matrixRank(counting).toLong());
    assertEquals(2, Linalg.matrixRank(counting.astype(FLOAT32)).toLong());
    assertEquals(1, Linalg.matrixRank(counting, 10).toLong());
    assertEquals(0, Linalg.matrixRank(counting.get(":0")).toLong());
  }

  @Test
  void logarithmsOfDeterminantsThatOverflow() {
    Linalg.Slogdet huge = Linalg.slogdet(WORLD.eye(21).mul(-1e300));
    assertEquals(-1, huge.sign().toDouble());
    assertEquals(6300 * Math.log(10), huge.logAbsDet().toDouble(), 1e-10);
    Linalg.Slogdet none = Linalg.slogdet(twoByTwo(1, 2, 2, 4));
    assertEquals(0, none.sign().toDouble());
    assertEquals(Double.NEGATIVE_INFINITY, none.logAbsDet().toDouble());
  }

  @Test
  void truncationKeepsTheFewestValues() {
    World.run(
        2,
        world -> {
          Tensor a = world.split(0).of(diagonal(1, 4, 0, 2, 2));
          // The squares are 16, 4, 4, 1 and 0 of 25.
          double[] weights = {0, 0.039, 0.041, 0.21, 1};
          int[] kept = {4, 4, 3, 2, 1};
          for (int i = 0; i < kept.length; i++) {
            Linalg.Svd svd = Linalg.truncatedSvd(a.mul(1e200), 5, weights[i]);
            assertArrayEquals(new long[] {kept[i], 5}, svd.vh().shape());
          }
          assertEquals(2, Linalg.truncatedSvd(a, 2, 0).s().size());
          Linalg.Svd best = Linalg.truncatedSvd(a, 3);
          assertClose(
              diagonal(0, 4, 0, 2, 2), whole(best.u().mul(best.s()).matmul(best.vh())), 1e-15);
          assertRefused("at least 1", () -> Linalg.truncatedSvd(a, 0));
          assertRefused("order 5", () -> Linalg.eighSubset(a, 2, 6));
          assertRefused("element 2", () -> Linalg.solveTriangular(a, a, true));
        });
  }
}
