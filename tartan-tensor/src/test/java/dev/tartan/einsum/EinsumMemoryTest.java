package dev.tartan.einsum;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Einsum;
import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NativeMemory;
import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.WorldHandle;
import dev.tartan.internal.composite.calibration.Probe;
import dev.tartan.plan.Plan;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Embedded ranks share one pool, so its peak is held against the sum of their budgets. */
class EinsumMemoryTest {
  private static final List<Probe> PROBES =
      List.of(
          Probe.dense("ik,kj->ij", Map.of('i', 240L, 'j', 240L, 'k', 720L)),
          Probe.dense("ki,kj->ij", Map.of('i', 360L, 'j', 360L, 'k', 240L)),
          Probe.dense("abcd,ebad->ce", Map.of('a', 24L, 'b', 24L, 'c', 24L, 'd', 24L, 'e', 24L)),
          Probe.dense("ab,bc,cd->ad", Map.of('a', 240L, 'b', 200L, 'c', 240L, 'd', 200L)),
          new Probe("ik,kj->ij", Map.of('i', 6000L, 'j', 16L, 'k', 6000L), Map.of(0, 30_000L)),
          new Probe("ik,kj->ij", Map.of('i', 2000L, 'j', 256L, 'k', 2000L), Map.of(0, 10_000L)),
          new Probe(
              "ik,kj->ij",
              Map.of('i', 3000L, 'j', 3000L, 'k', 3000L),
              Map.of(0, 12_000L, 1, 12_000L)),
          new Probe(
              "ijk,jr,kr->ir",
              Map.of('i', 3000L, 'j', 3000L, 'k', 3000L, 'r', 8L),
              Map.of(0, 20_000L)),
          new Probe(
              "ij,jk,ik->",
              Map.of('i', 600L, 'j', 600L, 'k', 600L),
              Map.of(0, 18_000L, 1, 18_000L, 2, 18_000L)));

  static Stream<Arguments> cases() {
    return PROBES.stream()
        .flatMap(probe -> Stream.of(1, 4).map(ranks -> Arguments.of(probe, ranks)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void measuredPeakStaysWithinEverTighterBudgets(Probe probe, int ranks) {
    World.run(
        ranks,
        world -> {
          Einsum einsum =
              Einsum.of(
                  probe.spec(), TensorHandle.tensors(probe.operands(WorldHandle.ranks(world))));
          double[] expected = fingerprint(world, einsum.evaluate());
          long budget = einsum.plan().peakBytesPerRank();
          for (int tightened = 0; tightened < 3 && fits(einsum.memory(budget)); tightened++) {
            try (Scope _ = world.scope()) {
              Einsum limited =
                  Einsum.of(
                          probe.spec(),
                          TensorHandle.tensors(probe.operands(WorldHandle.ranks(world))))
                      .memory(budget);
              Plan plan = limited.plan();
              long before = resetPeak(world);
              Tensor result = limited.evaluate();
              world.comm().barrier();
              long peak = (NativeMemory.peakBytes() - before) / ranks;
              assertTrue(plan.peakBytesPerRank() <= budget);
              assertTrue(peak <= plan.peakBytesPerRank(), () -> peak + " bytes under\n" + plan);
              world.comm().barrier();
              assertArrayEquals(expected, fingerprint(world, result), 1e-9 * expected[0]);
              budget = plan.peakBytesPerRank() * 2 / 3;
            }
          }
        });
  }

  private static boolean fits(Einsum einsum) {
    try {
      return einsum.plan().peakBytesPerRank() >= 0;
    } catch (IllegalArgumentException refusal) {
      assertTrue(
          String.valueOf(refusal.getMessage()).contains("no plan fits"), refusal::getMessage);
      return false;
    }
  }

  /** Collects first, lest garbage that is freed during the measurement hide an excess. */
  private static long resetPeak(World world) {
    world.comm().barrier();
    if (world.rank() == 0) {
      NativeMemory.trim();
      NativeMemory.resetPeak();
    }
    world.comm().barrier();
    long live = NativeMemory.liveBytes();
    world.comm().barrier();
    return live;
  }

  private static double[] fingerprint(World world, Tensor result) {
    return result.ndim() == 0
        ? result.toDoubleArray()
        : result.matmul(world.random(9).uniform(result.extent(1))).add(1).toDoubleArray();
  }
}
