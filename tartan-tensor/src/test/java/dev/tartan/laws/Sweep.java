package dev.tartan.laws;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Scope;
import dev.tartan.World;
import dev.tartan.comm.RankFailedException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentSkipListMap;

/** Runs many cases, and reports the first fault of each together at the end. */
final class Sweep {
  /** Whether to try every combination, and not a sample. */
  static final boolean THOROUGH = Boolean.parseBoolean(System.getenv("TARTAN_SLOW_TESTS"));

  private final String law;
  private final Map<String, String> faults = new ConcurrentSkipListMap<>();

  Sweep(String law) {
    this.law = law;
  }

  /** Runs a case in a world of its own, so that a mismatch or deadlock spoils no other. */
  void run(String name, int ranks, World.Body body) {
    try {
      World.run(
          ranks,
          world -> {
            try (Scope _ = world.scope()) {
              body.run(world);
            }
          });
    } catch (RankFailedException e) {
      note(name, ranks + " ranks", Optional.of(String.valueOf(e.getCause())));
    }
  }

  static <T> T any(T[] choices, SplittableRandom random) {
    return choices[random.nextInt(choices.length)];
  }

  void note(String name, Object circumstances, Optional<String> fault) {
    fault.ifPresent(text -> faults.putIfAbsent(name, circumstances + ": " + text));
  }

  void assertNoFaults() {
    faults.forEach((name, fault) -> System.err.println(law + ": " + name + " | " + fault));
    assertEquals(Set.of(), faults.keySet(), law + " fails, as standard error explains");
  }
}
