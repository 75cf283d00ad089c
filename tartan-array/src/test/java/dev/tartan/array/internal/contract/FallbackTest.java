package dev.tartan.array.internal.contract;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT32;
import static dev.tartan.array.Semiring.MIN_PLUS;
import static dev.tartan.array.Semiring.PLUS_TIMES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.blas.OpenBlas;
import dev.tartan.array.internal.copy.CopyTest;
import dev.tartan.array.internal.fft.KernelTest;
import dev.tartan.testkit.Prerequisite;
import dev.tartan.testkit.Subprocess;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Machines that lack something that this one has, each played by a JVM of its own. */
final class FallbackTest {
  /** The optimising compiler would take longer than the checks. */
  private static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  /** Checks every engine against the naive loop, and prints the vector width. */
  static void main(String[] args) {
    Random random = new Random(5);
    for (ContractionCase shape : ContractionPropertyTest.SHAPES) {
      shape.check(random, PLUS_TIMES, FLOAT64, FLOAT64, true);
      shape.check(random, PLUS_TIMES, FLOAT32, FLOAT32, false);
      shape.check(random, MIN_PLUS, INT32, INT32, true);
    }
    ContractionCase product = ContractionCase.of("ik,jk->ij", 48, 90, 20);
    product.check(random, PLUS_TIMES, FLOAT32, FLOAT32, true);
    product.check(random, PLUS_TIMES, COMPLEX128, COMPLEX128, true);
    if (Simd.AVAILABLE) {
      TwinsTest.checkAll(SemiringOps.Kind.PLUS_TIMES);
      TwinsTest.checkAll(SemiringOps.Kind.MIN_PLUS);
      KernelTest.checkAll();
      CopyTest.checkSimdKernels();
    }
    System.out.print(Simd.VECTOR_BYTES);
  }

  private static void assertOneWarning(Subprocess.Result result, String cure) {
    List<String> warnings =
        result
            .err()
            .lines()
            .filter(s -> s.startsWith("WARNING:") && !s.contains("incubator modules"))
            .toList();
    assertEquals(1, warnings.size(), result.err());
    assertTrue(warnings.getFirst().contains(cure), result.err());
  }

  @Test
  void theFastPathsAreLoaded() {
    Prerequisite.require(Simd.AVAILABLE, "the SIMD kernels did not load");
    Prerequisite.require(OpenBlas.isAvailable(), "OpenBLAS is " + OpenBlas.describe());
    assertTrue(OpenBlas.describe().startsWith("OpenBLAS"), OpenBlas.describe());
  }

  @Test
  void withoutTheVectorApiResultsHoldAndOneWarningNamesTheFlag() {
    var result = Subprocess.bareJava(List.of(QUICK_START), FallbackTest.class).run().succeeded();
    assertEquals("0", result.out());
    assertOneWarning(result, "--add-modules jdk.incubator.vector");
  }

  @Test
  void withoutOpenBlasResultsHoldAndOneWarningNamesTheJar(@TempDir Path folder) {
    List<String> flags = List.of(QUICK_START, "-Dtartan.blas=" + folder.resolve("libopenblas.so"));
    var result = Subprocess.java(flags, FallbackTest.class).run().succeeded();
    assertOneWarning(result, "org.bytedeco:openblas");
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 32})
  void narrowerVectorsGiveTheSameResults(int bytes) {
    assumeTrue(bytes <= Simd.VECTOR_BYTES, "this processor has narrower vectors");
    List<String> flags = List.of("-XX:MaxVectorSize=" + bytes, "-Dtartan.blas=none");
    var result = Subprocess.java(flags, FallbackTest.class).run().succeeded();
    assertEquals(String.valueOf(bytes), result.out());
  }
}
