package dev.tartan.arrow;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the samples of docs/arrow.md, which need more than the tartan command's class path. */
class ArrowPageTest {
  private static final Pattern SAMPLE = Pattern.compile("(?ms)^```java arrow\\n(.*?)^```");

  @Test
  void theSamplesPrintWhatTheySay(@TempDir Path folder) throws IOException {
    String samples =
        SAMPLE
            .matcher(Files.readString(Checkout.path("docs/arrow.md")))
            .results()
            .map(sample -> "{" + sample.group(1) + "}")
            .collect(Collectors.joining());
    Files.writeString(
        folder.resolve("Page.java"),
        """
        import static dev.tartan.array.DType.*;
        import dev.tartan.*;
        import dev.tartan.array.*;
        import dev.tartan.arrow.*;
        import org.apache.arrow.memory.*;
        import org.apache.arrow.vector.*;
        void main() { World.run(2, world -> { %s }); }
        """
            .formatted(samples));
    String printed =
        Subprocess.of(
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                "Page.java")
            .in(folder)
            .run()
            .succeeded()
            .out();
    List<String> said =
        Pattern.compile("println.*// (.*)")
            .matcher(samples)
            .results()
            .map(r -> r.group(1))
            .toList();
    assertEquals(3, said.size());
    assertEquals(said, printed.lines().toList());
  }
}
