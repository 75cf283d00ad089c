package dev.tartan.einsum;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Einsum;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.testkit.MpiLauncher;
import dev.tartan.testkit.Subprocess;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = "true")
class TwoHostsTest {
  private static final int N = 240;

  @ParameterizedTest
  @EnumSource
  void aContractionRunsOverTcp(MpiLauncher mpi) {
    Subprocess job = Subprocess.java(List.of("-Dtartan.mpi.poll=true"), TwoHostsTest.class);
    Subprocess.Result result = mpi.launchOnTwoHosts(job).run().succeeded();
    assertFalse(result.err().contains("MPI_Finalize"), result.err());
    List<String> lines = result.out().lines().toList();
    assertTrue(lines.contains("right on 3 ranks"), lines::toString);
    assertTrue(Long.parseLong(lines.getLast()) > N * N * Long.BYTES / 3, lines::toString);
  }

  static void main() {
    long[] a = new SplittableRandom(1).longs(N * N, -99, 99).toArray();
    long[] b = new SplittableRandom(2).longs(N * N, -99, 99).toArray();
    long[] expected = new long[N * N];
    for (int i = 0; i < N; i++) {
      for (int k = 0; k < N; k++) {
        for (int j = 0; j < N; j++) {
          expected[i * N + j] += a[i * N + k] * b[k * N + j];
        }
      }
    }
    World.run(
        world -> {
          Tensor left = world.split(0).of(a, N, N);
          Tensor right = world.split(1).of(b, N, N);
          assertArrayEquals(expected, Einsum.of("ik,kj->ij", left, right).evaluate().toLongArray());
          world.println("right on " + world.size() + " ranks");
        });
  }
}
