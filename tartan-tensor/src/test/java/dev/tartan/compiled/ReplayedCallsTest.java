package dev.tartan.compiled;

import static dev.tartan.array.DType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Compiled;
import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.RandomTensors;
import dev.tartan.Shapes;
import dev.tartan.Sorting;
import dev.tartan.Tensor;
import dev.tartan.TensorFactory;
import dev.tartan.World;
import dev.tartan.array.Monoid;
import dev.tartan.array.NativeMemory;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Long repeats of steps that call primitives between their loops. */
class ReplayedCallsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void shortestPathsMatchAPlainLoop(int ranks) {
    int n = 41;
    long[] lengths = new SplittableRandom(3).longs((long) n * n, 1, 1000).toArray();
    long[] expected = lengths.clone();
    for (int k = 0; k < n; k++) {
      for (int at = 0; at < n * n; at++) {
        expected[at] = Math.min(expected[at], expected[at / n * n + k] + expected[k * n + at % n]);
      }
    }
    Compiled step =
        Compiled.of(
            in -> {
              Tensor column = Indexing.take(in.get(0), in.get(1), 1).reshape(n, 1);
              Tensor through = column.add(Indexing.take(in.get(0), in.get(1), 0));
              return List.of(Elementwise.minimum(in.get(0), through), in.get(1).add(1));
            });
    World.run(
        ranks,
        world -> {
          for (TensorFactory factory :
              List.of(world.replicated(), world.split(0), world.split(1))) {
            List<Tensor> start = List.of(factory.of(lengths, n, n), world.scalar(0L));
            var refusal = assertThrows(RuntimeException.class, () -> step.repeat(n + 9, start));
            assertTrue(String.valueOf(refusal.getMessage()).contains("41"), refusal::toString);
            assertArrayEquals(expected, step.repeat(n, start).getFirst().toLongArray());
            assertArrayEquals(lengths, start.getFirst().toLongArray());
          }
        });
  }

  /**
   * Its position is negative in half of the steps, so the check copies in some and not in others.
   */
  private static Function<List<Tensor>, List<Tensor>> logging(RandomTensors random) {
    return in -> {
      Tensor x = in.get(2);
      Tensor mixed = Shapes.triu(x, 0).matmul(x.transpose()).add(random.uniform(3, 3).replicate());
      Tensor next = Elementwise.sin(Sorting.sort(mixed, 1).replicate());
      Tensor entry = Shapes.stack(0, next.sum(), next.max());
      Tensor log = Indexing.scatter(in.get(0), Index.of(in.get(1)), entry, Monoid.SUM);
      return List.of(log, Elementwise.remainder(in.get(1).add(11), 20).sub(10), next);
    };
  }

  private static List<Tensor> startOfLogging(World world) {
    TensorFactory all = world.replicated();
    return List.of(all.zeros(FLOAT64, 13, 2), all.scalar(0L), all.ones(FLOAT64, 3, 3));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void smallCallsGiveWhatSingleStepsGive(int ranks) {
    World.run(
        ranks,
        world -> {
          Compiled single = Compiled.of(logging(world.random(1)));
          List<Tensor> expected = startOfLogging(world);
          for (int step = 0; step < 45; step++) {
            expected = single.apply(expected);
          }
          List<Tensor> actual =
              Compiled.of(logging(world.random(1))).repeat(45, startOfLogging(world));
          for (int i = 0; i < expected.size(); i++) {
            assertEquals(expected.get(i).distribution(), actual.get(i).distribution());
            assertArrayEquals(expected.get(i).toDoubleArray(), actual.get(i).toDoubleArray(), 1e-9);
          }
        });
  }

  @Test
  void ranksThatDifferInAnotherWorldStillCallTheSameCollectives() {
    World.run(
        3,
        world -> {
          Tensor large = world.split(0).ones(FLOAT64, 500_000);
          Tensor own = World.local().ones(FLOAT64, world.rank() == 0 ? 100 : 20_000);
          Tensor teams = world.subworld(world.rank() / 2).split(0).ones(FLOAT64, 100);
          for (Tensor other : List.of(own, teams)) {
            Compiled step = Compiled.of(in -> List.of(in.get(0).add(1), Sorting.sort(in.get(1))));
            List<Tensor> last = step.repeat(12, List.of(large, other));
            assertEquals(13 * 500_000, last.getFirst().sum().toDouble());
            assertEquals((double) other.size(), last.getLast().sum().toDouble());
          }
        });
  }

  @Test
  void theirResultsAreFreedInEveryStep() {
    Compiled step = Compiled.of(logging(World.local().random(1)));
    List<Tensor> start = step.repeat(20, startOfLogging(World.local()));
    NativeMemory.trim();
    NativeMemory.resetPeak();
    long before = NativeMemory.liveBytes();
    List<Tensor> _ = step.repeat(5000, start);
    long grown = NativeMemory.peakBytes() - before;
    assertTrue(grown < 100_000, grown + " bytes");
  }
}
