package dev.tartan.examples;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles every Java sample in the README and the docs, and runs it on three ranks. */
class DocSamplesTest {
  private static final Pattern SAMPLE = Pattern.compile("(?ms)^```java\\n(.*?)^```");
  private static final Pattern IMPORT = Pattern.compile("(?m)^import .*\\n");

  /** What a sample that is not a whole program may take for granted. */
  private static final String USUAL_IMPORTS =
      """
      import static dev.tartan.array.DType.*;
      import dev.tartan.*;
      import dev.tartan.array.*;
      import dev.tartan.comm.*;
      import dev.tartan.io.*;
      import dev.tartan.layout.*;
      import dev.tartan.plan.*;
      """;

  @Test
  void everySampleRuns(@TempDir Path folder) throws IOException {
    List<String> names = new ArrayList<>();
    for (Path page : pages()) {
      String title = page.getFileName().toString().replaceAll("\\W", "_");
      for (var sample : SAMPLE.matcher(Files.readString(page)).results().toList()) {
        names.add(title + names.size());
        Files.writeString(folder.resolve(names.getLast() + ".java"), program(sample.group(1)));
      }
    }
    assertFalse(names.isEmpty());
    // One JVM runs them all. The source launcher compiles each class when it is first named.
    String runner =
        """
        void main() throws Exception {
          for (String name : "%s".split(" ")) {
            IO.println("--- " + name);
            var constructor = Class.forName(name).getDeclaredConstructor();
            constructor.getDeclaringClass().getDeclaredMethod("main").invoke(constructor.newInstance());
          }
        }
        """
            .formatted(String.join(" ", names));
    Files.writeString(folder.resolve("All.java"), runner);
    Subprocess.tartan("run", "-n", 3, "All.java").in(folder).run().succeeded();
  }

  @Test
  void theReadmeShowsTheProgramThatIsTimed() throws IOException {
    String readme = Files.readString(Checkout.path("README.md"));
    String timed = Files.readString(Checkout.path("bench/short/Heat.java"));
    assertTrue(bare(readme).contains(bare(timed)));
  }

  private static String bare(String code) {
    return code.replaceAll("//.*|\\s", "");
  }

  private static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(Checkout.path("docs"))) {
      return Stream.concat(
              Stream.of(Checkout.path("README.md")),
              docs.filter(file -> file.toString().endsWith(".md")).sorted())
          .toList();
    }
  }

  private static String program(String sample) {
    if (sample.contains("void main(")) {
      return sample;
    }
    String imports =
        IMPORT.matcher(sample).results().map(line -> line.group()).collect(Collectors.joining());
    return "%s%svoid main() { World.run(world -> {\n%s}); }\n"
        .formatted(USUAL_IMPORTS, imports, IMPORT.matcher(sample).replaceAll(""));
  }
}
