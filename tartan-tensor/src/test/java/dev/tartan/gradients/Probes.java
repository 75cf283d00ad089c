package dev.tartan.gradients;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Scope;
import dev.tartan.World;
import dev.tartan.catalogue.Spread;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;

/** Checks many probes on several numbers of ranks, and reports their faults together. */
final class Probes {
  static final boolean SLOW = Boolean.parseBoolean(System.getenv("TARTAN_SLOW_TESTS"));

  private static final List<Integer> RANKS = List.of(1, 2, 3, 4, 7);
  private static final List<Spread> SPREADS = List.of(Spread.values());

  /** Says what is wrong with a probe on some ranks. */
  interface Check {
    Optional<String> fault(Probe probe, World world, Spread spread);
  }

  private Probes() {}

  /**
   * Checks each probe on one rank, and on one in {@code sample} of the other counts; on all of them
   * among the slow tests. The distributions take turns.
   */
  static void assertRight(Map<String, Probe> probes, int sample) {
    assertRight(probes, sample, Probe::fault);
  }

  static void assertRight(Map<String, Probe> probes, int sample, Check check) {
    Map<String, String> faults = new ConcurrentSkipListMap<>();
    for (int ranks : RANKS) {
      World.run(
          ranks,
          world -> {
            int turn = RANKS.indexOf(ranks);
            for (Map.Entry<String, Probe> each : probes.entrySet()) {
              if (turn++ % sample == 0 || ranks == 1 || SLOW) {
                Spread spread =
                    SPREADS.get(Math.floorMod(each.getKey().hashCode() + ranks, SPREADS.size()));
                fault(check, each.getValue(), world, spread)
                    .ifPresent(
                        text ->
                            faults.putIfAbsent(each.getKey(), ranks + " " + spread + ": " + text));
              }
            }
          });
    }
    faults.forEach((name, fault) -> System.err.println(name + " | " + fault));
    assertEquals(Set.of(), faults.keySet(), "standard error explains");
  }

  private static Optional<String> fault(Check check, Probe probe, World world, Spread spread) {
    try (Scope _ = world.scope()) {
      return check.fault(probe, world, spread);
    } catch (RuntimeException | AssertionError e) {
      return Optional.of(e + " at " + Arrays.stream(e.getStackTrace()).limit(6).toList());
    }
  }
}
