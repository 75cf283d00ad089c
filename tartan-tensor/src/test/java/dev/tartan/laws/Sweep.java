package dev.tartan.laws;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Scope;
import dev.tartan.World;
import dev.tartan.comm.RankFailedException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;

/** Runs many cases, and reports the first fault of each together at the end. */
final class Sweep {
  private static final boolean SLOW = Boolean.parseBoolean(System.getenv("TARTAN_SLOW_TESTS"));

  private final String law;
  private final Map<String, String> faults = new ConcurrentSkipListMap<>();

  Sweep(String law) {
    this.law = law;
  }

  /** Whether to try every combination for a case, and not a sample. */
  boolean isThorough(String name) {
    return SLOW || KnownFaults.of(law).contains(name);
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

  void note(String name, Object circumstances, Optional<String> fault) {
    fault.ifPresent(text -> faults.putIfAbsent(name, circumstances + ": " + text));
  }

  void assertNoFaults() {
    KnownFaults.discount(law, faults);
    faults.forEach((name, fault) -> System.err.println(law + ": " + name + " | " + fault));
    assertEquals(Set.of(), faults.keySet(), law + " fails, as standard error explains");
  }
}
