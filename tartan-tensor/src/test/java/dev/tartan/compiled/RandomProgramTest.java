package dev.tartan.compiled;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Compiled;
import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.World;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RandomProgramTest {
  private static final int PROGRAMS =
      Integer.getInteger(
          "programs", Boolean.parseBoolean(System.getenv("TARTAN_SLOW_TESTS")) ? 60 : 20);

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void compiledEqualsEager(int ranks) {
    World.run(
        ranks,
        world -> {
          for (int i = 0; i < (ranks <= 2 ? 3 : 1) * PROGRAMS / (ranks == 7 ? 2 : 1); i++) {
            try (Scope _ = world.scope()) {
              compare(world, 100_000L * ranks + i);
            }
          }
        });
  }

  private static void compare(World world, long seed) {
    RandomProgram function = new RandomProgram(seed);
    List<Tensor> inputs = function.inputs(world);
    List<double[]> before = inputs.stream().map(Tensor::toDoubleArray).toList();
    Compiled step = Compiled.of(function);
    String what = "seed " + seed + "\n" + step.plan(inputs);
    int count = world.size() <= 2 ? 14 : 9;
    // Some programs are chaotic, so each eager step starts where the compiled ones have arrived.
    List<Tensor> state = inputs;
    for (int i = 0; i < count; i++) {
      List<Tensor> expected = function.apply(state);
      state = step.apply(state);
      requireSame(expected, state, "step " + i + ", " + what);
    }
    requireSame(state, step.repeat(count, inputs), "repeated, " + what);
    for (int i = 0; i < inputs.size(); i++) {
      assertArrayEquals(before.get(i), inputs.get(i).toDoubleArray(), what);
    }
  }

  private static void requireSame(List<Tensor> expected, List<Tensor> actual, String what) {
    assertEquals(expected.size(), actual.size());
    for (int i = 0; i < expected.size(); i++) {
      assertEquals(expected.get(i).toString(), actual.get(i).toString(), what);
      assertArrayEquals(expected.get(i).toDoubleArray(), actual.get(i).toDoubleArray(), 1e-7, what);
    }
  }
}
