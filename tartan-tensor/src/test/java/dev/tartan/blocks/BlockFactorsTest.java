package dev.tartan.blocks;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Comparisons;
import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Linalg;
import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.Tiled;
import dev.tartan.World;
import dev.tartan.array.DType;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BlockFactorsTest {
  private static final int CASES = Integer.getInteger("tartan.test.cases", 6);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void theFactorsAreThoseOfTheDenseMatrix(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          for (int i = 0; i < CASES; i++) {
            DType dtype = new DType[] {FLOAT64, COMPLEX128, FLOAT32}[i % 3];
            long[] shape = random.longs(2, 1, 20).toArray();
            Tensor a =
                RandomTiled.tensor(
                    world, random, RandomTiled.sectorsOrBlocks(random, shape), dtype);
            checkQr(a);
            checkSvd(a, random);
            Tiled square = RandomTiled.sectorsOrBlocks(random, shape[0], shape[0]);
            checkEigh(
                RandomTiled.tensor(
                    world, random, i % 2 == 0 ? square : square.hermitian(0, 1), dtype),
                random);
          }
        });
  }

  private static void checkQr(Tensor a) {
    Linalg.Qr qr = Linalg.qr(a);
    Linalg.Qr dense = Linalg.qr(a.toDense());
    assertArrayEquals(dense.q().shape(), qr.q().shape());
    assertOrthonormal(qr.q());
    assertClose(Shapes.triu(qr.r().toDense()), qr.r());
    assertClose(a, qr.q().toDense().matmul(qr.r().toDense()));
    // Only then are the factors unique.
    if (Linalg.vectorNorm(Shapes.diagonal(dense.r()), Double.NEGATIVE_INFINITY).toDouble() > 1e-2) {
      assertClose(dense.q(), qr.q());
      assertClose(dense.r(), qr.r());
    }
  }

  private static void checkSvd(Tensor a, SplittableRandom random) {
    Linalg.Svd dense = Linalg.svd(a.toDense());
    assertClose(dense.s(), Linalg.svdvals(a));
    Linalg.Svd svd = Linalg.svd(a);
    assertOrthonormal(svd.u());
    assertOrthonormal(svd.vh().transpose());
    assertClose(a, svd.u().toDense().mul(svd.s()).matmul(svd.vh().toDense()));
    int rank = (int) Linalg.matrixRank(a, 1e-4).toLong();
    assertEquals(Linalg.matrixRank(a.toDense(), 1e-4).toLong(), rank);
    if (rank > 0) {
      int count = 1 + random.nextInt(rank);
      assertSameFactors(Linalg.truncatedSvd(a.toDense(), count), Linalg.truncatedSvd(a, count));
      double weight = random.nextDouble(0.01, 0.5);
      assertSameFactors(
          Linalg.truncatedSvd(a.toDense(), count, weight), Linalg.truncatedSvd(a, count, weight));
    }
  }

  private static void checkEigh(Tensor a, SplittableRandom random) {
    long from = random.nextLong(a.extent(0));
    long to = random.nextLong(from, a.extent(0) + 1);
    Tensor values = Linalg.eigvalsh(a.toDense());
    assertClose(values, Linalg.eigvalsh(a));
    Tensor below = Shapes.tril(a.toDense(), -1);
    Tensor hermitian =
        below.add(adjoint(below)).add(Shapes.diag(Elementwise.real(Shapes.diagonal(a.toDense()))));
    for (Linalg.Eigh pairs : new Linalg.Eigh[] {Linalg.eigh(a), Linalg.eighSubset(a, from, to)}) {
      Tensor vectors = pairs.vectors().toDense();
      assertOrthonormal(vectors);
      assertClose(hermitian.matmul(vectors), vectors.mul(pairs.values()));
    }
    assertClose(values.get(Index.range(from, to)), Linalg.eighSubset(a, from, to).values());
  }

  @Test
  void theNewAxisHasTheSectorsOfTheValuesThatAreKept() {
    World.run(
        3,
        world -> {
          int[] labels = {7, 4, 7, 4, 9};
          double[] diagonal = {5, 4, 1, 3, 2};
          Tensor a =
              Tiled.of(5, 5)
                  .sectors(0, 1, labels)
                  .sectors(1, -1, labels)
                  .fromFunction(world, at -> at[0] == at[1] ? diagonal[(int) at[0]] : 0);
          Linalg.Svd svd = Linalg.truncatedSvd(a, 3);
          assertArrayEquals(new double[] {5, 4, 3}, svd.s().toDoubleArray(), 1e-14);
          int[][] bond = {{7}, {4}, {4}};
          assertArrayEquals(bond, Tiled.like(svd.u()).labels(1));
          assertArrayEquals(bond, Tiled.like(svd.vh()).labels(0));
          assertEquals(-1, Tiled.like(svd.u()).direction(1));
          assertEquals(1, Tiled.like(svd.vh()).direction(0));
          assertEquals(6, Tiled.storedSize(svd.u()));
          assertArrayEquals(
              new int[][] {{7}, {9}, {4}, {4}, {7}},
              Tiled.like(Linalg.eigh(a).vectors()).labels(1));
        });
  }

  /** These blocks are large enough to be shared among threads, and to leave plain LAPACK. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void largeBlocksAndAGeneralisedProblem(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(5);
          int[] labels = random.ints(260, 0, 9).map(label -> Math.max(6, label)).toArray();
          Tiled structure = Tiled.of(260, 260).sectors(0, 1, labels).sectors(1, -1, labels);
          Tensor a = RandomTiled.tensor(world, random, structure, FLOAT64);
          assertSameFactors(Linalg.truncatedSvd(a.toDense(), 40), Linalg.truncatedSvd(a, 40));
          Tensor b =
              structure.from(a.toDense().matmul(a.toDense().transpose()).add(world.eye(260)));
          Linalg.Eigh dense = Linalg.eigh(a.toDense(), b.toDense());
          Linalg.Eigh pairs = Linalg.eigh(a, b);
          assertClose(dense.values(), pairs.values());
          assertClose(dense.vectors(), pairs.vectors());
        });
  }

  @Test
  void aMatrixOfOneBlockHasDenseFactorsAndIntegersAreWidened() {
    World.run(
        2,
        world -> {
          Tensor a =
              Tiled.of(20, 20)
                  .symmetric(0, 1)
                  .fromFunction(world, at -> at[0] * at[1] % 7)
                  .astype(INT32);
          assertFalse(Tiled.isTiled(Linalg.eigh(a).vectors()));
          assertClose(Linalg.eigvalsh(a.toDense()), Linalg.eigvalsh(a));
          Tensor parity = parity(world, 1).astype(INT32);
          assertClose(Linalg.svdvals(parity.toDense()), Linalg.svdvals(parity));
        });
  }

  @Test
  void allRanksRefuseTogether() {
    World.run(
        3,
        world -> {
          Tensor broken = parity(world, Double.NaN);
          assertRefused("NaN", () -> Linalg.qr(broken));
          assertRefused("NaN", () -> Linalg.truncatedSvd(broken, 1));
          assertRefused("NaN", () -> Linalg.eigh(broken));
          Tensor a = parity(world, 1);
          assertRefused("positive definite", () -> Linalg.eigh(a, a.mul(-1)));
          assertRefused("toDense", () -> Linalg.eigh(a, world.eye(4)));
          assertRefused("toDense", () -> Linalg.svd(a.reshape(1, 4, 4)));
          assertRefused("toDense", () -> Linalg.pinv(a));
          assertRefused("toDense", () -> Linalg.cholesky(a));
          assertEquals(2, Linalg.matrixNorm(a, Linalg.MatrixNorm.SPECTRAL).toDouble(), 1e-14);
        });
  }

  /** Two blocks of ones, but for the last entry. */
  private static Tensor parity(World world, double last) {
    int[] labels = {0, 1, 0, 1};
    return Tiled.of(4, 4)
        .moduli(2)
        .sectors(0, 1, labels)
        .sectors(1, 1, labels)
        .fromFunction(world, at -> at[0] + at[1] == 6 ? last : 1);
  }

  private static void assertSameFactors(Linalg.Svd expected, Linalg.Svd actual) {
    assertClose(expected.s(), actual.s());
    assertClose(expected.u(), actual.u());
    assertClose(expected.vh(), actual.vh());
  }

  private static void assertOrthonormal(Tensor columns) {
    Tensor q = columns.toDense();
    assertClose(q.world().eye(q.dtype(), q.extent(1), q.extent(1), 0), adjoint(q).matmul(q));
  }

  private static Tensor adjoint(Tensor a) {
    return Elementwise.conj(a).transpose();
  }

  private static void assertClose(Tensor expected, Tensor actual) {
    assertEquals(expected.dtype(), actual.dtype());
    assertArrayEquals(expected.shape(), actual.shape());
    double tolerance = actual.dtype() == FLOAT32 ? 1e-5 : 1e-10;
    Comparisons.assertClose(actual.toDense(), expected.toDense(), tolerance, tolerance);
  }

  private static void assertRefused(String cause, Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
