package dev.tartan.plan;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.plan.internal.cost.Cost;
import dev.tartan.plan.internal.cost.Costs;
import dev.tartan.plan.internal.cost.CostsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A machine that the release calibrated stays calibrated. */
class ReleasedCostsTest {
  @Test
  void everyCostIsReadBack() throws IOException {
    Path file = Path.of("src/test/resources/released-costs.properties");
    Costs costs = CostsFile.read(file);
    List<String[]> written =
        Files.readAllLines(file).stream()
            .filter(line -> line.matches("(?!version)[a-z-]+=.*"))
            .map(line -> line.split("=", -1))
            .toList();
    assertEquals(10, written.size());
    for (String[] pair : written) {
      Cost cost =
          Stream.of(Cost.values()).filter(it -> it.key().equals(pair[0])).findAny().orElseThrow();
      assertEquals(Double.parseDouble(pair[1]), costs.seconds(cost, 1), pair[0]);
    }
  }
}
