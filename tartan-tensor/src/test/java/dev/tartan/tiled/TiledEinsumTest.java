package dev.tartan.tiled;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Compiled;
import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Gradients;
import dev.tartan.Linalg;
import dev.tartan.Tensor;
import dev.tartan.Tiled;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NativeMemory;
import dev.tartan.plan.Plan;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** What tiled operations save, infer and predict. */
class TiledEinsumTest {
  private static final int[] SPINS = {1, -1, -1, 1, 3, 1};

  private static Tensor pairs(World world, long rows, long columns) {
    return Tiled.of(rows, rows, columns, columns)
        .antisymmetric(0, 1)
        .antisymmetric(2, 3)
        .fromFunction(world, at -> Math.sin((double) (at[0] + 3 * at[1] + 7 * at[2] * at[3])));
  }

  private static Einsum ladder(World world, long virtual, long occupied) {
    return Einsum.of(
        "abcd,cdij->abij", pairs(world, virtual, virtual), pairs(world, virtual, occupied));
  }

  private static Tensor raising(World world, int direction, int[] columns) {
    return Tiled.of(6, 6)
        .sectors(0, direction, SPINS)
        .sectors(1, -direction, columns)
        .charge(2 * direction)
        .fromFunction(world, at -> 1.0 + (double) (at[0] + 2 * at[1]));
  }

  @Test
  void theLadderComputesOnlyUniqueTiles() {
    World.run(
        2,
        world -> {
          // Three segments of 8 give 6 unique pairs, and two give 3.
          Einsum ladder = ladder(world, 24, 16);
          Plan plan = ladder.plan();
          assertEquals(2.0 * (6 * 64) * (6 * 64) * (3 * 64), plan.flops());
          long before = world.comm().bytesReceived();
          Tensor result = ladder.evaluate();
          long received = world.comm().bytesReceived() - before;
          assertEquals(6 * 64 * 3 * 64, Tiled.storedSize(result));
          // Only the other rank's half of the smaller operand moves.
          assertEquals(3 * 64 * 3 * 64 * 8, plan.maxBytesReceivedPerRank());
          assertEquals((double) plan.maxBytesReceivedPerRank(), (double) received, 1000);
          assertTrue(plan.toString().contains("18 of 36 tiles"), plan.toString());
          assertTrue(plan.toJson().contains("\"flops\": " + plan.flops()), plan.toJson());
          TiledConstructionTest.assertRefused(
              "memory budget", () -> ladder.memory(1000).evaluate());
        });
  }

  @Test
  void aSumOverLargeTensorsMovesOnlyPartialSums() {
    World.run(
        4,
        world -> {
          Tensor t = pairs(world, 24, 16);
          assertTrue(
              Einsum.of("abij,abij->", t, t.mul(2)).plan().maxBytesReceivedPerRank() < 20_000);
        });
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = "true")
  void theLargeLadderTakesAThirdOfTheDenseOperandsMemory() {
    double dense = 8.0 * 96 * 96 * (96 * 96 + 2 * 24 * 24);
    for (int ranks = 1; ranks <= 2; ranks++) {
      NativeMemory.trim();
      long others = NativeMemory.liveBytes();
      NativeMemory.resetPeak();
      World.run(ranks, world -> assertTrue(Tiled.isTiled(ladder(world, 96, 24).evaluate())));
      assertTrue(
          (double) (NativeMemory.peakBytes() - others) <= 0.35 * dense,
          NativeMemory.peakBytes() + " bytes");
    }
  }

  @Test
  void symmetriesAreInferred() {
    World world = World.local();
    Tensor t = pairs(world, 16, 16);
    Tensor gap =
        Tiled.of(t.shape())
            .symmetric(0, 1)
            .symmetric(2, 3)
            .fromFunction(world, at -> 1.0 + (double) at[0]);
    Tensor dense = world.fromFunction(at -> (double) (at[0] - 2 * at[1]), 16, 16);
    long whole = t.size();
    assertEquals(whole * 9 / 16, Tiled.storedSize(t.div(gap).sub(t.mul(3))));
    assertEquals(whole * 3 / 4, Tiled.storedSize(Einsum.of("abik,kj->abij", t, dense).evaluate()));
    assertEquals(
        whole * 9 / 16,
        Tiled.storedSize(Einsum.of("abik,kj->abij", t, dense).antisymmetrize(2, 3).evaluate()));
    assertEquals(16 * 16 * 3 / 4, Tiled.storedSize(Einsum.of("abik,abjk->ij", t, t).evaluate()));
    Tensor turned = Einsum.of("abij,ap,bq,ir,js->pqrs", t, dense, dense, dense, dense).evaluate();
    assertEquals(whole * 9 / 16, Tiled.storedSize(turned));
    assertFalse(Tiled.isTiled(Einsum.of("abij,bj->ai", t, dense).evaluate()));
    assertFalse(Tiled.isTiled(Einsum.of("abik,kj->abij", t, dense).denseOutput().evaluate()));
  }

  @Test
  void thinProductsOfLargeTiles() {
    World.run(
        2,
        world -> {
          Tensor a =
              Tiled.of(800, 800)
                  .antisymmetric(0, 1)
                  .fromFunction(world, at -> (double) (at[0] * at[1] % 7));
          Tensor x = world.fromFunction(at -> (double) (at[0] % 5 - at[1]), 800, 3);
          Sample.assertSame(a.toDense().matmul(x), a.matmul(x), "from the right");
          Sample.assertSame(
              x.transpose().matmul(a.toDense()), x.transpose().matmul(a), "from the left");
          Sample.assertSame(
              Linalg.vecdot(a.toDense(), a.toDense()),
              Einsum.of("ij,ij->i", a, a).evaluate(),
              "by row");
        });
  }

  @Test
  void chargesAddUpAndConjugationReversesThem() {
    World world = World.local();
    Tensor up = raising(world, 1, SPINS);
    Tiled twice = Tiled.like(up.matmul(up));
    assertArrayEquals(new int[] {4}, twice.totalCharge());
    assertEquals(List.of(1, -1), List.of(twice.direction(0), twice.direction(1)));
    assertEquals(2, Tiled.storedSize(up.matmul(up)));
    assertArrayEquals(new int[] {-2}, Tiled.like(Elementwise.conj(up)).totalCharge());
    assertArrayEquals(
        new int[] {0}, Tiled.like(Elementwise.conj(up).transpose().matmul(up)).totalCharge());
    assertArrayEquals(
        new int[] {4}, Tiled.like(up.matmul(raising(world, -1, SPINS))).totalCharge());
  }

  @Test
  void sectorsThatDisagreeStillGiveTheProduct() {
    World.run(
        3,
        world -> {
          Tensor a = raising(world, 1, new int[] {-1, -1, 1, 1, 1, 5});
          Tensor b = raising(world, 1, SPINS);
          Sample.assertSame(a.toDense().matmul(b.toDense()), a.matmul(b), "product");
          assertThrows(IllegalStateException.class, () -> Tiled.like(a.matmul(b)).totalCharge());
        });
  }

  @Test
  void aZeroDivisorFillsInItsNaN() {
    World.run(
        2,
        world -> {
          Tensor x = raising(world, 1, SPINS);
          Tensor divisor = world.fromFunction(at -> (double) at[0], 6, 6);
          Sample.assertSame(x.toDense().div(divisor), x.div(divisor), "by zeros");
          assertEquals(Tiled.storedSize(x), Tiled.storedSize(x.div(divisor.add(1))));
        });
  }

  @Test
  void reproducibleModeGivesTheSameBitsOnAnyRanks() {
    Set<List<Double>> results = ConcurrentHashMap.newKeySet();
    System.setProperty("tartan.reproducible", "true");
    try {
      for (int ranks : Sample.RANKS) {
        World.run(
            ranks,
            world -> {
              Tensor x = ladder(world, 17, 9).evaluate();
              Tensor y = Elementwise.exp(x.div(64));
              results.add(
                  Stream.of(
                          x,
                          Einsum.of("abij,abij", x, x).evaluate(),
                          y.sum(),
                          y.sum(0, 2),
                          Linalg.vectorNorm(x, 2))
                      .flatMap(each -> Arrays.stream(each.toDoubleArray()).boxed())
                      .toList());
            });
      }
    } finally {
      System.clearProperty("tartan.reproducible");
    }
    assertEquals(1, results.size());
  }

  @Test
  void gradientsAreThoseOfTheDenseTensors() {
    World.run(
        2,
        world -> {
          Tensor x = raising(world, 1, SPINS).div(16);
          Tensor w = world.fromFunction(at -> Math.cos((double) (at[0] - 3 * at[1])), 6, 6);
          BinaryOperator<Tensor> loss =
              (a, s) -> Elementwise.tanh(a.matmul(s)).mul(a.transpose().add(s)).sum();
          List<Tensor> tiled =
              Gradients.of(
                      in -> loss.apply(in.get(0), Tiled.antisymmetrize(in.get(1), 0, 1)),
                      List.of(x, w))
                  .gradients();
          List<Tensor> dense =
              Gradients.of(
                      in -> loss.apply(in.get(0), in.get(1).sub(in.get(1).transpose()).div(2)),
                      List.of(x.toDense(), w))
                  .gradients();
          Sample.assertSame(dense.get(0), tiled.get(0), "of the tiled input");
          Sample.assertSame(dense.get(1), tiled.get(1), "through the average");
        });
  }

  @Test
  void aUniqueEntryGetsTheSlopesOfItsImages() {
    World world = World.local();
    Tensor weights = world.fromFunction(at -> (double) (1 + 2 * at[0] + at[1]), 2, 2);
    Tiled symmetric = Tiled.of(2, 2).symmetric(0, 1);
    Gradients slopes =
        Gradients.of(
            in -> symmetric.fromUnique(in.getFirst()).mul(weights).sum(),
            List.of(world.ones(DType.FLOAT64, 3)));
    assertArrayEquals(new double[] {1, 2 + 3, 4}, slopes.gradients().getFirst().toDoubleArray());
  }

  @Test
  void aCompiledFunctionWithTilesRunsButHasNoPlan() {
    World.run(
        2,
        world -> {
          Tensor x = raising(world, 1, SPINS);
          Compiled step = Compiled.of(in -> List.of(in.getFirst().mul(2).add(x)));
          Sample.assertSame(x.mul(7), step.repeat(2, List.of(x)).getFirst(), "a tiled input");
          Sample.assertSame(
              x.mul(3), step.apply(List.of(x.toDense())).getFirst(), "a captured one");
          String refusal =
              assertThrows(IllegalStateException.class, () -> step.plan(List.of(x))).getMessage();
          assertTrue(refusal.contains("runs uncompiled"), refusal);
        });
  }
}
