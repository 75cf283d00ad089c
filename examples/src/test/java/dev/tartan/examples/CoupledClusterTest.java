package dev.tartan.examples;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.MpiLauncher;
import dev.tartan.testkit.SharedData;
import dev.tartan.testkit.Subprocess;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CoupledClusterTest {
  /** SCF, MP2, CCSD and (T), as published by Crawford's group with the integrals. */
  private static final Map<String, double[]> PUBLISHED =
      Map.of(
          "h2o_sto3g",
              new double[] {-74.942079928192, -0.049149636120, -0.070680088376, -0.000099877272},
          "h2o_dzp",
              new double[] {-76.008821792901, -0.222519233815, -0.231572131873, -0.003855328165});

  @ParameterizedTest
  @CsvSource({"h2o_sto3g, 1", "h2o_sto3g, 3", "h2o_sto3g, 4", "h2o_dzp, 1"})
  void embedded(String molecule, int ranks) {
    assertEnergies(molecule, program(molecule, ranks));
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 4})
  @EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = "true")
  void theLargerBasisOnSeveralRanks(int ranks) {
    embedded("h2o_dzp", ranks);
  }

  @ParameterizedTest
  @CsvSource({"h2o_sto3g, MPICH", "h2o_dzp, OPEN_MPI"})
  void underMpi(String molecule, MpiLauncher launcher) {
    assertEnergies(molecule, launcher.launch(2, program(molecule, 2)));
  }

  @Test
  void denseTensorsGiveTheSame() throws Exception {
    Class<?> main = Class.forName("CoupledCluster");
    assertEnergies(
        "h2o_sto3g",
        Subprocess.java(List.of(), main, SharedData.path("chem/h2o_sto3g"), 10, "dense"));
  }

  private static Subprocess program(String molecule, int ranks) {
    return Subprocess.tartan(
        "run",
        "-n",
        ranks,
        Checkout.path("examples/CoupledCluster.java"),
        SharedData.path("chem/" + molecule),
        10);
  }

  private static void assertEnergies(String molecule, Subprocess program) {
    double[] printed =
        program
            .run()
            .succeeded()
            .out()
            .lines()
            .mapToDouble(
                line -> Double.parseDouble(line.replaceFirst(".* (-\\d+\\.\\d{12})$", "$1")))
            .toArray();
    assertArrayEquals(PUBLISHED.get(molecule), printed, 1e-10);
  }
}
