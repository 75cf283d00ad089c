package dev.tartan.spark;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.testkit.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

class SparkTest {
  @TempDir Path home;

  @Test
  @EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = "true")
  void inOneJvm() throws IOException {
    assertPass(InOneJvm.class);
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = "true")
  void onExecutors() throws IOException {
    assertPass(OnExecutors.class);
  }

  private void assertPass(Class<?> checks) throws IOException {
    List<String> quick = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
    String out = Sessions.driver(home, quick, checks).run().succeeded().out();
    assertTrue(out.contains("all passed"), out);
  }

  @Test
  void theManualsSamplesAreAmongThem() throws IOException {
    String source =
        Files.readString(
            Checkout.path("tartan-spark/src/test/java/dev/tartan/spark/InOneJvm.java"));
    List<MatchResult> samples =
        Pattern.compile("(?ms)^```java spark\\n(.*?)^```")
            .matcher(Files.readString(Checkout.path("docs/spark.md")))
            .results()
            .toList();
    assertTrue(samples.size() >= 2);
    for (MatchResult sample : samples) {
      assertTrue(bare(source).contains(bare(sample.group(1))), sample.group(1));
    }
  }

  private static String bare(String code) {
    return code.replaceAll("//.*|\\s", "");
  }
}
