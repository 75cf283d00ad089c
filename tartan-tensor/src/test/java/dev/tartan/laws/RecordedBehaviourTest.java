package dev.tartan.laws;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.internal.Parallel;
import dev.tartan.catalogue.Catalogue;
import dev.tartan.catalogue.Operation;
import dev.tartan.testkit.Checkout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Result types, storages, fills, distributions and refusals stay as recorded, and no operation
 * makes more collective calls. To record a change that is meant, or a new operation, set {@code
 * TARTAN_RECORD} to a regular expression that the operations' names match, such as {@code
 * Linalg.*}.
 */
class RecordedBehaviourTest {
  private static final Path FOLDER = Checkout.path("tartan-tensor/src/test/resources/behaviour");
  private static final String REWRITTEN = System.getenv().getOrDefault("TARTAN_RECORD", "");

  @Test
  void nothingChangesButThatCollectivesGetFewer(@TempDir Path empty) throws IOException {
    Map<String, Map<String, String>> now = observe(empty);
    List<String> changes = new ArrayList<>();
    changes.addAll(compare("types.txt", "[a-z].*", now));
    changes.addAll(compare("layouts.txt", "[0-9].*", now));
    assertTrue(
        changes.isEmpty(),
        () ->
            "if these changes are meant, run this with TARTAN_RECORD=REGEX\n"
                + String.join("\n", changes));
  }

  /** Plans depend on the threads and on saved costs, which must not be this machine's. */
  private static Map<String, Map<String, String>> observe(Path empty) {
    Properties saved = (Properties) System.getProperties().clone();
    System.setProperty("tartan.costs", empty.resolve("none").toString());
    try (Parallel.Budget _ = Parallel.limit(1)) {
      Map<String, Map<String, String>> now = new TreeMap<>();
      for (Operation operation : Catalogue.ALL) {
        now.put(operation.name(), Behaviour.of(operation));
      }
      return now;
    } finally {
      System.setProperties(saved);
    }
  }

  private static List<String> compare(
      String file, String cases, Map<String, Map<String, String>> now) throws IOException {
    Map<String, Map<String, String>> recorded = RecordFile.read(FOLDER.resolve(file));
    if (!REWRITTEN.isEmpty()) {
      recorded.keySet().removeIf(name -> name.matches(REWRITTEN));
      now.forEach(
          (name, all) -> {
            if (name.matches(REWRITTEN)) {
              Map<String, String> some = new TreeMap<>(all);
              some.keySet().removeIf(key -> !key.matches(cases));
              recorded.put(name, some);
            }
          });
      RecordFile.write(FOLDER.resolve(file), recorded);
    }
    assertFalse(recorded.isEmpty());
    List<String> changes = new ArrayList<>();
    recorded.forEach(
        (name, was) -> changes.addAll(changes(name, was, now.getOrDefault(name, Map.of()))));
    return changes;
  }

  /** Cases that changed in the same way are listed together. */
  private static List<String> changes(
      String name, Map<String, String> was, Map<String, String> is) {
    Map<String, List<String>> cases = new TreeMap<>();
    was.forEach(
        (key, old) -> {
          String text = is.getOrDefault(key, "not in the catalogue");
          if (!allows(old, text)) {
            cases
                .computeIfAbsent("\n  was " + old + "\n  is  " + text, _ -> new ArrayList<>())
                .add(key);
          }
        });
    return cases.entrySet().stream().map(e -> name + " " + e.getValue() + e.getKey()).toList();
  }

  private static boolean allows(String old, String text) {
    String[] was = old.split(Behaviour.COUNT + "(?=\\d+$)", 2);
    String[] is = text.split(Behaviour.COUNT + "(?=\\d+$)", 2);
    return was[0].equals(is[0])
        && was.length == is.length
        && (was.length == 1 || Integer.parseInt(is[1]) <= Integer.parseInt(was[1]));
  }

  @Test
  void aCountMayFallButNotRise() {
    Map<String, String> was = Map.of("3-dense-rows", "[4] #10");
    assertEquals(List.of(), changes("sum", was, Map.of("3-dense-rows", "[4] #9")));
    assertEquals(1, changes("sum", was, Map.of("3-dense-rows", "[4/ranks] #9")).size());
    assertEquals(
        List.of("sum [3-dense-rows]\n  was [4] #10\n  is  [4] #11"),
        changes("sum", was, Map.of("3-dense-rows", "[4] #11")));
  }
}
