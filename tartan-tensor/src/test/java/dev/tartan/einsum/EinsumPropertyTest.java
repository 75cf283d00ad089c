package dev.tartan.einsum;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Einsum;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.internal.EinsumHandle;
import dev.tartan.internal.TensorHandle;
import dev.tartan.plan.internal.Planner;
import dev.tartan.plan.internal.program.Program;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EinsumPropertyTest {
  /** Multiplies the number of cases, for a longer search by hand. */
  private static final int EFFORT = Integer.getInteger("tartan.test.effort", 1);

  @ParameterizedTest
  @CsvSource({"1,0", "2,0", "3,0", "4,0", "7,0", "1,0.6", "2,0.6", "3,0.6", "4,0.6", "7,0.6"})
  void theChosenPlanEqualsANaiveLoop(int ranks, double sparseShare) {
    World.run(
        ranks,
        world -> {
          for (long seed = 0; seed < 100L * EFFORT; seed++) {
            RandomEinsum einsum = new RandomEinsum(ranks * 1_000_000L + seed, sparseShare);
            EinsumHandle request = (EinsumHandle) einsum.on(world);
            check(einsum, request, (Program) request.plan());
          }
        });
  }

  @ParameterizedTest
  @CsvSource({
    "1,0.4,40",
    "2,0,12",
    "2,0.6,24",
    "3,0.4,12",
    "4,0,6",
    "4,0.6,8",
    "6,0.4,4",
    "7,0.4,4"
  })
  void everyCandidatePlanEqualsANaiveLoop(int ranks, double sparseShare, long cases) {
    World.run(
        ranks,
        world -> {
          for (long seed = 0; seed < cases * EFFORT; seed++) {
            RandomEinsum einsum = new RandomEinsum(-ranks * 1_000_000L - seed, sparseShare);
            EinsumHandle request = (EinsumHandle) einsum.on(world);
            List<Program> candidates = Planner.candidates(((Program) request.plan()).problem());
            for (Program candidate : candidates) {
              check(einsum, request, candidate);
            }
          }
        });
  }

  /** Only kernels of some length run beside the exchange of the next panels. */
  @Test
  void roundsThatOverlapWithCommunicationEqualAClosedForm() {
    long n = 400;
    World.run(
        2,
        world -> {
          Tensor a = world.split(1).fromFunction(at -> (double) (at[0] + at[1]), n, n);
          Tensor b = world.split(0).fromFunction(at -> (double) (at[0] * at[1]), n, n);
          long sum = n * (n - 1) / 2;
          long squares = sum * (2 * n - 1) / 3;
          double[] expected = new double[(int) (n * n)];
          Arrays.setAll(expected, flat -> (double) (flat % n * (flat / n * sum + squares)));
          EinsumHandle request = (EinsumHandle) Einsum.of("ik,kj->ij", a, b);
          for (Program plan : Planner.candidates(((Program) request.plan()).problem())) {
            assertArrayEquals(
                expected,
                TensorHandle.tensor(request.explain(plan).result()).toDoubleArray(),
                plan::toString);
          }
        });
  }

  private static void check(RandomEinsum einsum, EinsumHandle request, Program plan) {
    Tensor result;
    try {
      result = TensorHandle.tensor(request.explain(plan).result());
    } catch (RuntimeException failure) {
      throw new AssertionError(einsum + "\n" + plan, failure);
    }
    assertEquals(plan.distribution(), result.distribution());
    einsum.check(result, plan::toString);
  }
}
