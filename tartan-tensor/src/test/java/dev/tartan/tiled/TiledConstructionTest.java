package dev.tartan.tiled;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.Tiled;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.Semiring;
import org.junit.jupiter.api.Test;

/** The ways to make a tiled tensor, against closed forms, and what each refuses. */
class TiledConstructionTest {
  private static final Tiled SYMMETRIC = Tiled.of(19, 19).symmetric(0, 1);
  private static final Tiled ANTISYMMETRIC = Tiled.of(19, 19).antisymmetric(0, 1);

  private static void onAllRankCounts(World.Body body) {
    Sample.RANKS.forEach(ranks -> World.run(ranks, body));
  }

  static void assertRefused(String cause, Runnable call) {
    String message = assertThrows(IllegalArgumentException.class, call::run).getMessage();
    assertTrue(message.contains(cause), message);
  }

  private static long pair(long i, long j) {
    return Math.max(i, j) * (Math.max(i, j) + 1) / 2 + Math.min(i, j);
  }

  private static Tensor counting(World world, long count) {
    return world.fromFunction(at -> (double) at[0], count);
  }

  @Test
  void uniqueEntriesComeInTheOrderOfTheLowerTriangle() {
    onAllRankCounts(
        world -> {
          Tiled integrals = Tiled.of(9, 9, 9, 9).symmetric(0, 1).pairExchange(0, 1, 2, 3);
          Sample.assertSame(
              world.fromFunction(
                  at -> (double) pair(pair(at[0], at[1]), pair(at[2], at[3])), 9, 9, 9, 9),
              integrals.fromUnique(counting(world, 45 * 46 / 2)),
              "eightfold");
          Sample.assertSame(
              world.fromFunction(
                  at ->
                      (double)
                          (Long.signum(at[0] - at[1])
                              * (pair(at[0], at[1]) - Math.max(at[0], at[1]))),
                  19,
                  19),
              ANTISYMMETRIC.fromUnique(counting(world, 171)),
              "antisymmetric");
          int[] parity = {0, 1, 0};
          Tensor even =
              Tiled.of(3, 3)
                  .sectors(0, 1, parity)
                  .sectors(1, 1, parity)
                  .moduli(2)
                  .fromUnique(counting(world, 5).add(1));
          assertArrayEquals(new double[] {1, 0, 2, 0, 3, 0, 4, 0, 5}, even.toDoubleArray());
          assertRefused(
              "190 unique entries, but got 171", () -> SYMMETRIC.fromUnique(counting(world, 171)));
        });
  }

  @Test
  void entriesStandForTheirImages() {
    Sample.sweep(
        3,
        (world, random) -> {
          Sample x = Sample.random(world, random, Sample.spaces(random, 2 + random.nextInt(2)));
          Sample.assertSame(
              x.dense(), x.description().fromEntries(x.dense().toSparse()), "all entries");
          Tensor z =
              Tiled.of(19, 19)
                  .hermitian(0, 1)
                  .fromFunction(world, at -> (double) at[0], at -> at[1] + 1.0);
          Sample.assertSame(
              z,
              Tiled.like(z).fromEntries(Shapes.triu(z.toDense(), 0).toSparse()),
              "the upper triangle");
        });
  }

  @Test
  void aFunctionIsAskedForTheGreatestImage() {
    onAllRankCounts(
        world -> {
          Tensor z =
              Tiled.of(19, 19)
                  .hermitian(0, 1)
                  .fromFunction(world, at -> (double) at[0], at -> at[1] + 1.0);
          Sample.assertSame(
              world.fromFunction(at -> (double) Math.max(at[0], at[1]), 19, 19),
              Elementwise.real(z),
              "real");
          Sample.assertSame(
              world.fromFunction(
                  at -> Long.signum(at[0] - at[1]) * (Math.min(at[0], at[1]) + 1.0), 19, 19),
              Elementwise.imag(z),
              "imaginary");
          Tensor epsilon = Tiled.of(3, 3, 3).antisymmetric(0, 1, 2).fromFunction(world, _ -> -1);
          Sample.assertSame(
              world.fromFunction(
                  at -> (at[0] - at[1]) * (at[1] - at[2]) * (at[2] - at[0]) / 2.0, 3, 3, 3),
              epsilon,
              "Levi-Civita");
          assertThrows(
              ArithmeticException.class,
              () -> SYMMETRIC.fromFunction(world, at -> (double) Math.floorDiv(1, at[1] - 18)));
        });
  }

  @Test
  void aTensorThatLacksTheStructureIsRefused() {
    onAllRankCounts(
        world -> {
          Tensor nearly =
              world.fromFunction(at -> at[0] == 2 && at[1] == 17 ? 1 + 1e-6 : 1, 19, 19);
          assertRefused("the entry at (2, 17) is off by", () -> SYMMETRIC.from(nearly));
          Sample.assertSame(
              nearly.add(nearly.transpose()).div(2), SYMMETRIC.from(nearly, 1e-5), "the average");
          assertRefused(
              "lacks the declared structure", () -> ANTISYMMETRIC.from(SYMMETRIC.project(nearly)));
          assertRefused("contradict the symmetry", () -> SYMMETRIC.fromEntries(nearly.toSparse()));
          assertRefused("is not zero", () -> ANTISYMMETRIC.fromEntries(nearly.toSparse()));
          Tensor oneNaN =
              world.fromFunction(at -> at[0] == 2 && at[1] == 17 ? Double.NaN : 1, 19, 19);
          assertRefused("the entry at (2, 17)", () -> SYMMETRIC.from(oneNaN));
          Sample.assertSame(
              oneNaN.add(oneNaN.transpose()),
              SYMMETRIC.from(oneNaN.add(oneNaN.transpose())),
              "NaN");
        });
    World.run(
        2,
        world -> {
          Tensor large =
              world.fromFunction(at -> at[0] == 900 && at[1] == 1000 ? 2 : 1, 1030, 1030);
          assertRefused(
              "the entry at (900, 1000)", () -> Tiled.of(1030, 1030).symmetric(0, 1).from(large));
        });
  }

  @Test
  void badDescriptionsNameTheirCause() {
    World world = World.local();
    Tiled matrix = Tiled.of(2, 3);
    assertRefused("at least one axis", Tiled::of);
    assertRefused("extents are 2 and 3", () -> matrix.symmetric(0, 1));
    assertRefused("at least two axes", () -> matrix.antisymmetric(0));
    assertRefused("two groups", () -> Tiled.of(2, 2, 2).hermitian(0, 1, 2));
    assertRefused("contradict", () -> Tiled.of(2, 2, 2).symmetric(0, 1).antisymmetric(1, 2));
    assertRefused("2 indices, but got 1", () -> matrix.sectors(0, 1, new int[1]));
    assertRefused("1 or -1", () -> matrix.sectors(0, 0, new int[2]));
    assertRefused(
        "one length",
        () -> matrix.sectors(0, 1, new int[2]).charge(0, 0).zeros(world, DType.FLOAT64));
    assertRefused("no axis has sectors", () -> matrix.charge(1).zeros(world, DType.FLOAT64));
    assertRefused("add up to 3", () -> matrix.blocks(new long[][] {{2}, {1, 1}}, new int[0][]));
    assertRefused(
        "no block [0, 2]", () -> matrix.blocks(new long[][] {{2}, {1, 2}}, new int[][] {{0, 2}}));
    assertRefused("signed type", () -> ANTISYMMETRIC.zeros(world, DType.UINT8));
    assertRefused("has shape (3, 2)", () -> matrix.from(world.ones(DType.FLOAT64, 3, 2)));
  }

  @Test
  void whatHasNoTiledFormNamesToDense() {
    World.run(
        2,
        world -> {
          Tensor x = SYMMETRIC.zeros(world, DType.FLOAT64);
          assertFalse(x.isSparse());
          assertRefused("toDense", x::local);
          assertRefused("toDense", x::replicate);
          assertRefused("toDense", x::toSparse);
          assertRefused("toDense", () -> x.add(x.toDense().toSparse()));
          assertRefused(
              "toDense", () -> Einsum.of("ij,jk", x, x).over(Semiring.MIN_PLUS).evaluate());
          assertRefused("toDense", () -> Einsum.of("ij,jk", x, x).mask(x).plan());
        });
  }

  @Test
  void emptyAxesAndHugeShapes() {
    World.run(
        3,
        world -> {
          Tensor empty = Tiled.of(0, 4, 4).symmetric(1, 2).from(world.ones(DType.FLOAT64, 0, 4, 4));
          assertArrayEquals(
              new double[16], Einsum.of("aij,ajk->ik", empty, empty).evaluate().toDoubleArray());
          long[] sizes = {3, 999_999_994, 3};
          Tensor corners =
              Tiled.of(1_000_000_000, 1_000_000_000)
                  .blocks(new long[][] {sizes, sizes}, new int[][] {{0, 2}, {2, 0}})
                  .fromUnique(world.ones(DType.FLOAT64, 18));
          assertEquals(108, corners.matmul(corners).mul(2).sum().toDouble());
        });
  }
}
