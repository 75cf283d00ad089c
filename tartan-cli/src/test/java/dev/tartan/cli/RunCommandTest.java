package dev.tartan.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.testkit.MpiLauncher;
import dev.tartan.testkit.Subprocess;
import dev.tartan.testkit.Subprocess.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunCommandTest {
  @TempDir Path folder;

  @Test
  void aProgramOfSeveralFilesFollowsEveryEdit() throws IOException {
    write(
        "app/Main.java",
        """
        package app;
        class First {}
        class Main {
          void main() throws Exception {
            try (var text = getClass().getResourceAsStream("note.txt");
                var code = getClass().getResourceAsStream("Main.class")) {
              IO.print(Class.forName("app.Late$In").getDeclaredConstructor().newInstance());
              IO.print(" " + (char) text.read() + " " + code.read() + " ");
              IO.print(jdk.incubator.vector.IntVector.SPECIES_128.length());
            }
          }
        }
        """);
    write("app/note.txt", "x");
    for (String word : List.of("one", "two")) {
      write(
          "app/Late.java",
          "package app; class Late { record In() { public String toString() { return \"%s\"; } } }"
              .formatted(word));
      assertEquals(new Result(0, word + " x 202 4", ""), run("app/Main.java").run());
    }
  }

  @Test
  void scriptsAndPreviewFeaturesRunToo() throws IOException {
    write("script", "#!/usr/bin/env -S tartan run\nvoid main(String[] a) { IO.print(a[0]); }");
    assertEquals(new Result(0, "-x", ""), run("script", "-x").run());
    write("Preview.java", "void main() { long n = 3; IO.print(n instanceof byte); }");
    Result preview =
        run("Preview.java").environment(Map.of("TARTAN_OPTS", "--enable-preview")).run();
    assertEquals("true", preview.succeeded().out());
  }

  @Test
  void aFileWithoutAProgramIsExplained() throws IOException {
    write("Empty.java", "class Empty {}");
    Result result = run("Empty.java").run();
    assertEquals(1, result.status());
    assertTrue(result.err().startsWith("error: can't find main"), result.err());
  }

  @Test
  void oneRankOfAJobCompiles() throws IOException {
    // The JVM's log shows whether it initialised the class that calls the compiler.
    write(
        "Count.java",
        """
        void main() throws IOException {
          boolean compiled =
              Files.readString(Path.of("log-" + ProcessHandle.current().pid()))
                  .contains("'dev/tartan/cli/run/Javac'");
          dev.tartan.World.run(
              w -> w.println(w.comm().allReduce(compiled ? 1 : 0, dev.tartan.array.Monoid.SUM)));
        }
        """);
    Subprocess job =
        MpiLauncher.OPEN_MPI
            .launch(3, run("Count.java"))
            .environment(Map.of("TARTAN_OPTS", "-Xlog:class+init:file=log-%p"));
    assertEquals("1\n", job.run().succeeded().out());
  }

  @Test
  void inheritedDescriptorsStayAsTheyAre() throws IOException {
    write("mine", "");
    write(
        "Descriptors.java",
        """
        void main() throws IOException {
          for (int i = 3; i < 40; i++) {
            IO.print(Files.isSameFile(Path.of("/dev/fd/" + i), Path.of("mine")) ? "" : i + " ");
          }
        }
        """);
    String opening = "for ((i = 3; i < 40; i++)); do eval \"exec $i<mine\"; done; exec \"$@\"";
    Result result = run("Descriptors.java").under(List.of("bash", "-c", opening, "bash")).run();
    assertEquals(new Result(0, "", ""), result);
  }

  private Subprocess run(String program, String... arguments) {
    Object[] words = new Object[2 + arguments.length];
    words[0] = "run";
    words[1] = program;
    System.arraycopy(arguments, 0, words, 2, arguments.length);
    return Subprocess.tartan(words)
        .in(folder)
        .environment(Map.of("XDG_CACHE_HOME", folder.resolve("cache").toString()));
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }
}
