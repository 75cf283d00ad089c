package dev.tartan.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.testkit.Subprocess;
import dev.tartan.testkit.Subprocess.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherTest {
  @TempDir Path folder;

  @Test
  void helpAndCompletionKnowEveryCommand() {
    String help = Subprocess.tartan("--help").run().succeeded().out();
    String completion = Subprocess.tartan("completion").run().succeeded().out();
    for (String command :
        "einsum run plan info convert layout calibrate prepare doctor shell".split(" ", -1)) {
      assertTrue(help.contains("\n  " + command + " "), help);
      assertTrue(completion.contains("_picocli_tartan_" + command), command);
    }
  }

  @Test
  void doctorNamesWhatItFound() {
    String report = Subprocess.tartan("doctor").run().succeeded().out();
    for (String finding :
        List.of("JDK      2", "-bit vectors", "BLAS     OpenBLAS", "MPI ", "GPU ")) {
      assertTrue(report.contains(finding), report);
    }
  }

  @Test
  void runPassesArgumentsAndRanksWithoutNoise() throws IOException {
    Path program =
        Files.writeString(
            folder.resolve("Hello.java"),
            """
        void main(String[] args) {
          dev.tartan.World.run(world -> world.println(world.size() + " " + List.of(args)));
        }
        """);
    Result result = Subprocess.tartan("run", "-n", 3, program, "-n", "a b").run().succeeded();
    assertEquals("3 [-n, a b]\n", result.out());
    assertEquals("", result.err());
  }

  @Test
  void runFailsWithTheProgramsException() throws IOException {
    Path program =
        Files.writeString(
            folder.resolve("Fail.java"),
            """
        void main() {
          dev.tartan.World.run(world -> {
            if (world.rank() == 1) throw new IOException("rank one gave up");
            world.comm().barrier();
          });
        }
        """);
    Result result = Subprocess.tartan("run", "-n", 2, program).run();
    assertEquals(1, result.status());
    assertTrue(result.err().contains("rank one gave up"), result.err());
  }

  @Test
  void shellHasAWorld() {
    Result result =
        Subprocess.tartan("shell")
            .under(
                List.of(
                    "bash",
                    "-c",
                    "echo 'println(world.ones(INT32, 6, 7).sum().toLong() * 101)' | \"$@\"",
                    "bash"))
            .run()
            .succeeded();
    assertTrue(result.out().contains("4242"), result.out() + result.err());
  }

  @Test
  void withoutJdkItSaysHowToGetOne() throws IOException {
    // An old JDK comes first on the path, and no other folder is searched.
    Path bin = Files.createDirectory(folder.resolve("bin"));
    assertTrue(Files.createFile(bin.resolve("javac")).toFile().setExecutable(true));
    Files.writeString(folder.resolve("release"), "JAVA_VERSION=\"17.0.2\"\n");
    Result result =
        Subprocess.tartan("doctor")
            .environment(
                Map.of(
                    "JAVA_HOME",
                    folder.toString(),
                    "TARTAN_JDK_PATH",
                    bin.toString(),
                    "PATH",
                    bin + ":" + System.getenv("PATH")))
            .run();
    assertEquals(1, result.status());
    assertTrue(result.err().contains("adoptium.net"), result.err());
  }
}
