package dev.tartan.comm;

import static dev.tartan.comm.Contract.assertMentions;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.testkit.MpiLauncher;
import dev.tartan.testkit.Subprocess;
import java.util.List;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@EnabledIfEnvironmentVariable(named = "TARTAN_SLOW_TESTS", matches = "true")
class TwoHostsTest {
  @ParameterizedTest
  @EnumSource
  void contractHoldsOverTcp(MpiLauncher mpi) {
    // The hosts cannot tell that they share their cores.
    Subprocess job = MpiTest.job(Contract.class, List.of("-Dtartan.mpi.poll=true"));
    String out = mpi.launchOnTwoHosts(job).run().succeeded().out();
    assertMentions(out, Contract.verdict(false, 3, 2));
    assertTrue(Long.parseLong(out.lines().toList().getLast()) > 1_000_000, out);
  }
}
