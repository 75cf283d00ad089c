package dev.tartan.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Tiled;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Progress;
import dev.tartan.io.TensorFiles;
import dev.tartan.testkit.MpiLauncher;
import dev.tartan.testkit.Prerequisite;
import dev.tartan.testkit.Subprocess;
import dev.tartan.testkit.Subprocess.Result;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FileCommandsTest {
  @TempDir Path folder;

  @Test
  void infoDescribesASparseTensor() throws IOException {
    Files.writeString(folder.resolve("a.txt"), "0 0 3\n1 1 nan\n1 0 -1\n");
    Result info =
        tartan("info", "a.txt", "--format", "tns", "--index-base", "0", "--shape", "2,4", "-n", 3)
            .succeeded();
    assertEquals(
        """
        shape            (2, 4)
        dtype            float64
        storage          sparse
        entries          3
        fill             0.0
        density          0.3750
        nan              1, left out below
        min of entries   -1.0
        max of entries   3.0
        mean of entries  1.0
        sum of entries   2.0
        """,
        info.out());
    assertEquals("", info.err());
  }

  @Test
  void infoListsAContainer() {
    TensorFiles.write(World.local().arange(3), folder.resolve("a.npz:steps"));
    TensorFiles.write(World.local().zeros(DType.BOOL, 2, 2), folder.resolve("a.npz:mask"));
    assertEquals(
        "steps  (3,) int64\nmask   (2, 2) bool\n", tartan("info", "a.npz").succeeded().out());
  }

  @Test
  void convertWritesOutATiledTensorWhereItMust() throws IOException {
    Tiled structure = Tiled.of(2, 2).antisymmetric(0, 1);
    TensorFiles.write(structure.fromFunction(World.local(), _ -> 3), folder.resolve("a.h5"));
    tartan("convert", "a.h5", "a.csv").succeeded();
    assertEquals(List.of("0.0,-3.0", "3.0,0.0"), Files.readAllLines(folder.resolve("a.csv")));
  }

  @Test
  void convertTakesACheckpointToZarr() throws IOException {
    World world = World.local();
    TensorFiles.writeAll(
        Map.of("w", world.arange(6), "layer/b", world.ones(DType.FLOAT32, 5)),
        folder.resolve("a.safetensors"));
    tartan(
            "convert",
            "a.safetensors",
            "b.zarr",
            "--all",
            "--codec",
            "blosc",
            "--chunks",
            2,
            "--shards",
            4,
            "-n",
            2)
        .succeeded();
    assertEquals(
        "layer/b  (5,) float32\nw        (6,) int64\n", tartan("info", "b.zarr").succeeded().out());
    assertTrue(
        Files.readString(folder.resolve("b.zarr/w/zarr.json")).matches("(?s).*sharding.*blosc.*"));
    assertEquals(15, TensorFiles.read(world, folder.resolve("b.zarr:w")).sum().toLong());
  }

  @ParameterizedTest
  @EnumSource(MpiLauncher.class)
  void convertUnderMpi(MpiLauncher mpi) throws IOException {
    Files.writeString(folder.resolve("a.csv"), "x;name;y\n1;a;2,5\n3;b;\n5;c;6\n");
    Subprocess convert =
        Subprocess.tartan("convert", "a.csv", "b.tsv", "--columns", "y,0", "--header");
    mpi.launch(2, convert).in(folder).run().succeeded();
    assertEquals("2.5\t1.0\nnan\t3.0\n6.0\t5.0\n", Files.readString(folder.resolve("b.tsv")));
  }

  @Test
  void whatIsPassedOverIsWarnedOf() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "colour,x\nred,1\n#00ff00,2\n");
    String skipped = tartan("convert", "a.csv", "b.npy", "--columns", "x").succeeded().err();
    assertTrue(skipped.contains("a.csv: rows that start with # or % are skipped"), skipped);
    String ignored = tartan("convert", "b.npy", "c.csv", "--delimiter", ";").succeeded().err();
    assertTrue(ignored.contains("b.npy: --delimiter (ReadOptions.delimiter) is ignored"), ignored);
  }

  @Test
  void badInputGivesOneMessageAndNoFile() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "1,2\n3,4\n5,x\n");
    Result failure = tartan("convert", "a.csv", "b.npy", "--no-header", "-n", 3);
    assertEquals(
        new Result(1, "", "tartan: a.csv: line 3: column 1: 'x' is not a number\n"), failure);
    assertFalse(Files.exists(folder.resolve("b.npy")));
    assertEquals(2, tartan("convert", "a.csv", "b.npy", "--index-base", "2").status());
  }

  @Test
  void aBarShowsOnATerminalAndNotInAPipe() {
    Subprocess work = Subprocess.java(List.of(), LongWork.class);
    Result piped = work.run().succeeded();
    assertFalse((piped.out() + piped.err()).contains("working"), piped.err());
    Prerequisite.require(
        Subprocess.of("env", "script", "-qec", "true", "/dev/null").run().status() == 0,
        "script cannot open a terminal");
    List<String> terminal =
        List.of("bash", "-c", "SHELL=$BASH script -qec \"${*@Q}\" /dev/null", "bash");
    String screen = work.under(terminal).run().succeeded().out();
    assertTrue(screen.matches("(?s).*\rworking +25% \\[=+.*\r +\r"), screen);
  }

  private Result tartan(Object... arguments) {
    return Subprocess.tartan(arguments).in(folder).run();
  }

  /** Works until a bar shows how far it has come, or the painter has given up. */
  static final class LongWork {
    private LongWork() {}

    static void main() {
      ByteArrayOutputStream drawn = new ByteArrayOutputStream();
      PrintStream screen = System.err;
      System.setErr(new PrintStream(drawn, true, UTF_8));
      World.run(
          2,
          ProgressBars.around(
              world -> {
                try (Progress progress = Progress.start("working", 4)) {
                  progress.advance(1);
                  while (world.rank() == 0
                      && isPainting()
                      && !drawn.toString(UTF_8).contains("25%")) {
                    Thread.sleep(10);
                  }
                }
              }));
      screen.print(drawn.toString(UTF_8));
    }

    private static boolean isPainting() {
      return Thread.getAllStackTraces().keySet().stream()
          .anyMatch(thread -> thread.getName().equals("tartan-progress"));
    }
  }
}
