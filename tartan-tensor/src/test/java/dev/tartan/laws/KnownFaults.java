package dev.tartan.laws;

import dev.tartan.testkit.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;

/** The cases that fail and are being mended. The list only shrinks: an entry that passes fails. */
final class KnownFaults {
  private static final String LIST = "tartan-tensor/src/test/resources/known-faults.txt";

  private KnownFaults() {}

  static List<String> of(String law) {
    try {
      return Files.readAllLines(Checkout.path(LIST)).stream()
          .filter(line -> line.startsWith(law + ": "))
          .map(line -> line.substring(law.length() + 2))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void discount(String law, Map<String, String> faults) {
    for (String name : of(law)) {
      if (faults.remove(name) == null) {
        faults.put(name, "passes now; remove it from " + LIST);
      }
    }
  }
}
