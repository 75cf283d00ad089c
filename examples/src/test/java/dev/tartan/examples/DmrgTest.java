package dev.tartan.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.testkit.Subprocess;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DmrgTest {
  @Test
  void twelveSitesAgreeWithExactDiagonalisation() throws Exception {
    assertEquals(exact(12), energy(1, 12, 64), 1e-10);
  }

  @ParameterizedTest
  @CsvSource({"1, 12, 64 dense", "3, 12, 64", "2, 7, 8", "7, 2, 2"})
  @EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = "true")
  void soDoOtherChainsStoragesAndRanks(int ranks, int sites, String rest) throws Exception {
    assertEquals(
        exact(sites), energy(ranks, (Object[]) (sites + " " + rest).split(" ", -1)), 1e-10);
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = "true")
  void aTruncatedStateLiesJustAbove() throws Exception {
    double excess = energy(2, 12, 10) - exact(12);
    assertTrue(excess > 1e-8 && excess < 1e-3, "the excess is " + excess);
  }

  private static double energy(int ranks, Object... arguments) throws Exception {
    List<String> flags = List.of("-Dtartan.ranks=" + ranks);
    String out = Subprocess.java(flags, Class.forName("Dmrg"), arguments).run().succeeded().out();
    return Double.parseDouble(out.substring(out.lastIndexOf(' ')));
  }

  /**
   * The lowest eigenvalue over all 2^sites states, by power iteration. A term S·S is half the swap
   * of two spins, less a quarter.
   */
  private static double exact(int sites) {
    double[] state = new double[1 << sites];
    state[0x55555555 & (state.length - 1)] = 1;
    double length = 0;
    for (int step = 0; step < 1000; step++) {
      double[] next = new double[state.length];
      for (int spins = 0; spins < state.length; spins++) {
        for (int bond = 0; bond + 1 < sites; bond++) {
          if (Integer.bitCount(spins & (3 << bond)) == 1) {
            next[spins] += (state[spins] - state[spins ^ (3 << bond)]) / 2;
          }
        }
      }
      double norm = Math.sqrt(Arrays.stream(next).map(x -> x * x).sum());
      Arrays.setAll(state, spins -> next[spins] / norm);
      length = norm;
    }
    return (sites - 1) / 4.0 - length;
  }
}
