package dev.tartan.plan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.plan.internal.cost.Costs;
import dev.tartan.plan.internal.cost.CostsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CostsFileTest {
  @Test
  void readsWhatItWrote(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("new", "costs.properties");
    Costs costs = Costs.of(cost -> 0.125 * cost.meaning().length());
    CostsFile.write(Costs.DEFAULT, file);
    CostsFile.write(costs, file);
    assertEquals(costs, CostsFile.read(file));
  }

  @ParameterizedTest
  @CsvSource({
    "version=2,its version is 2",
    "flop=-1,flop is",
    "flop=NaN,flop is",
    "call=x,call is"
  })
  void refusesAnotherVersionOrABadValue(String line, String cause, @TempDir Path folder)
      throws IOException {
    Path file = folder.resolve("costs.properties");
    CostsFile.write(Costs.DEFAULT, file);
    Files.writeString(file, Files.readString(file) + line);
    Exception refusal = assertThrows(IllegalArgumentException.class, () -> CostsFile.read(file));
    assertTrue(String.valueOf(refusal.getMessage()).contains(cause), refusal::getMessage);
  }
}
