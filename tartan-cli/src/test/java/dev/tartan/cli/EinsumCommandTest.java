package dev.tartan.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.io.TensorFiles;
import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.MpiLauncher;
import dev.tartan.testkit.SharedData;
import dev.tartan.testkit.Subprocess;
import dev.tartan.testkit.Subprocess.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class EinsumCommandTest {
  private static final Path FLIGHTS = Checkout.path("examples/data/flights.mtx");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7})
  void contractsRealDataOnEmbeddedRanks(int ranks) {
    covariance("-n", ranks).run().succeeded();
    assertEqualsNaiveLoop();
  }

  @ParameterizedTest
  @CsvSource({"OPEN_MPI, 3", "MPICH, 2"})
  void contractsRealDataUnderMpi(MpiLauncher launcher, int ranks) {
    Result result =
        launcher.launch(ranks, covariance("--semiring", "plus-times")).run().succeeded();
    assertEquals("", result.out());
    assertEqualsNaiveLoop();
  }

  @Test
  void anAddendGivesTheExtentOfABroadcastIndex() {
    TensorFiles.write(World.local().arange(2), folder.resolve("v.npy"));
    TensorFiles.write(World.local().arange(6).reshape(2, 3), folder.resolve("c.npy"));
    Subprocess.tartan("einsum", "i->ij", "v.npy", "--plus", "c.npy", "-o", "out.npy", "-n", 2)
        .in(folder)
        .run()
        .succeeded();
    Tensor sum = TensorFiles.read(World.local(), folder.resolve("out.npy"));
    assertArrayEquals(new long[] {0, 1, 2, 4, 5, 6}, sum.local().toLongArray());
  }

  private Subprocess covariance(String option, Object value) {
    Path x = SharedData.path("npy/COVID19_data.npy");
    return Subprocess.tartan("einsum", "sar,sbq->abrq", x, x, "-o", "out.npy", option, value)
        .in(folder);
  }

  private void assertEqualsNaiveLoop() {
    Tensor data = TensorFiles.read(World.local(), SharedData.path("npy/COVID19_data.npy"));
    int antigens = (int) data.extent(1);
    int receptors = (int) data.extent(2);
    int pairs = antigens * receptors;
    double[] x = data.toDoubleArray();
    double[] expected = new double[pairs * pairs];
    for (int sample = 0; sample < x.length; sample += pairs) {
      for (int left = 0; left < pairs; left++) {
        for (int right = 0; right < pairs; right++) {
          int ab = left / receptors * antigens + right / receptors;
          expected[(ab * receptors + left % receptors) * receptors + right % receptors] +=
              x[sample + left] * x[sample + right];
        }
      }
    }
    Tensor result = TensorFiles.read(World.local(), folder.resolve("out.npy"));
    assertArrayEquals(new long[] {antigens, antigens, receptors, receptors}, result.shape());
    assertArrayEquals(expected, result.toDoubleArray(), 1e-10);
  }

  private static Subprocess triangles(Object ranks) {
    Path karate = SharedData.path("mtx/karate.mtx");
    return Subprocess.tartan(
        "einsum", "ij,jk,ik->", karate, karate, karate, "-n", ranks, "--explain");
  }

  @Test
  void printsScalarAloneAndExplainsOnStandardError() {
    Result result = triangles(3).run().succeeded();
    assertEquals("270\n", result.out());
    assertTrue(result.err().contains("measured"), result.err());
  }

  @ParameterizedTest
  @EnumSource
  void printsScalarOnceUnderMpi(MpiLauncher launcher) {
    assertEquals("270\n", launcher.launch(2, triangles(2)).run().succeeded().out());
  }

  @Test
  void takesAnyCharacterAsAnIndexAndWarnsOnceOfNegativesUnderMaxTimes() {
    TensorFiles.write(World.local().of(new double[] {2, -5, 3, 4}, 2, 2), folder.resolve("m.npy"));
    var result =
        Subprocess.tartan("einsum", "$1,$1->", "m.npy", "m.npy", "--semiring", "max-times", "-n", 2)
            .in(folder)
            .run()
            .succeeded();
    assertEquals(25, Double.parseDouble(result.out()));
    assertEquals(1, result.err().lines().filter(line -> line.contains("negative number")).count());
  }

  @Test
  void sparseInputsTakeTheSemiringsZero() {
    Subprocess.tartan(
            "einsum",
            "ik,kj->ij",
            FLIGHTS,
            FLIGHTS,
            "--semiring",
            "min-plus",
            "-o",
            "hops.npy",
            "-n",
            2)
        .in(folder)
        .run()
        .succeeded();
    double none = Double.POSITIVE_INFINITY;
    double[] fromFirst =
        Arrays.copyOf(
            TensorFiles.read(World.local(), folder.resolve("hops.npy")).toDoubleArray(), 4);
    assertArrayEquals(new double[] {none, none, 70 + 45, Math.min(70 + 160, 150 + 60)}, fromFirst);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ij,jk->iz | a.npy | 'z'",
        "ij,j.->i | a.npy | '.'",
        "ij,jk->ik | a.npy | 'j'",
        "ij,kj->ik | absent.npy | absent.npy",
        "ij,kj->ik | cut.npy | cut.npy",
      },
      quoteCharacter = '"')
  void badInputGivesOneMessageAndNoFile(String spec, String second, String named)
      throws IOException {
    TensorFiles.write(World.local().arange(60).reshape(6, 10), folder.resolve("a.npy"));
    Files.write(
        folder.resolve("cut.npy"), Arrays.copyOf(Files.readAllBytes(folder.resolve("a.npy")), 300));
    Result result =
        Subprocess.tartan("einsum", spec, "a.npy", second, "-o", "out.npy", "-n", 3)
            .in(folder)
            .run();
    assertEquals(1, result.status());
    assertEquals(1, result.err().lines().count(), result.err());
    assertTrue(result.err().contains(named), result.err());
    assertFalse(Files.exists(folder.resolve("out.npy")));
  }

  @ParameterizedTest
  @EnumSource
  void badInputUnderMpiIsReportedOnce(MpiLauncher launcher) {
    Result result =
        launcher.launch(3, Subprocess.tartan("einsum", "i->", "absent.npy").in(folder)).run();
    assertEquals(1, result.status(), result.err());
    assertEquals(
        1, result.err().lines().filter(line -> line.startsWith("tartan:")).count(), result.err());
    assertTrue(result.err().contains("absent.npy"), result.err());
  }

  @Test
  void tooSmallBudgetSaysWhatIsNeeded() {
    TensorFiles.write(World.local().arange(1000), folder.resolve("v.npy"));
    Result result =
        Subprocess.tartan("einsum", "i,j->ij", "v.npy", "v.npy", "--memory", "1K", "-o", "out.npy")
            .in(folder)
            .run();
    assertEquals(1, result.status());
    assertTrue(result.err().contains("KiB") && result.err().contains("MiB"), result.err());
    assertFalse(Files.exists(folder.resolve("out.npy")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"einsum ij", "einsum i a.npy -n 0", "einsum i a.npy --semiring fuzzy", "nonsense"})
  void wrongUsageExitsWithTwo(String words) {
    Result result = Subprocess.tartan((Object[]) words.split(" ", -1)).run();
    assertEquals(2, result.status(), result.err());
    assertEquals("", result.out());
  }
}
