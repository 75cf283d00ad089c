package dev.tartan.compiled;

import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT32;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Compiled;
import dev.tartan.CompiledPlan;
import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Linalg;
import dev.tartan.RandomTensors;
import dev.tartan.Reductions;
import dev.tartan.Scope;
import dev.tartan.Shapes;
import dev.tartan.Sorting;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NativeMemory;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompiledTest {
  private static final World LOCAL = World.local();

  private static Compiled of(UnaryOperator<Tensor> function) {
    return Compiled.of(in -> List.of(function.apply(in.getFirst())));
  }

  private static Tensor smooth(Tensor u) {
    return u.with(Index.of("1:-1"), u.get(":-2").add(u.get("2:")).mul(0.5));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void aStencilMatchesAPlainLoopWithOneExchange(int ranks) {
    double[] start = new SplittableRandom(1).doubles(50).toArray();
    double[] expected = start.clone();
    for (int step = 0; step < 101; step++) {
      double[] old = expected.clone();
      Arrays.setAll(
          expected, i -> i == 0 || i == old.length - 1 ? old[i] : (old[i - 1] + old[i + 1]) * 0.5);
    }
    World.run(
        ranks,
        world -> {
          Tensor u = world.split(0).of(start);
          Compiled step = of(CompiledTest::smooth);
          assertArrayEquals(expected, step.repeat(101, List.of(u)).getFirst().toDoubleArray());
          assertArrayEquals(start, u.toDoubleArray());
          CompiledPlan plan = step.plan(List.of(u));
          assertEquals(
              List.of(1, ranks == 1 ? 0 : 1),
              List.of(plan.loops(), plan.exchanges()),
              plan::toString);
        });
  }

  @Test
  void smallReductionsShareOneCollective() {
    World.run(
        3,
        world -> {
          Compiled step =
              Compiled.of(in -> List.of(in.get(0).sum().add(in.get(1).max()), in.get(0).mean()));
          List<Tensor> inputs = List.of(world.arange(10).astype(FLOAT64), world.arange(30));
          assertEquals(
              List.of(74.0, 4.5), step.apply(inputs).stream().map(Tensor::toDouble).toList());
          assertEquals(1, step.plan(inputs).exchanges(), step.plan(inputs)::toString);
        });
  }

  @Test
  void aRowStatisticAndItsUseAreOneLoop() {
    Compiled softmax =
        of(
            x -> {
              Tensor powers = Elementwise.exp(x.sub(Reductions.max(x, true, 1)));
              return powers.div(Reductions.sum(powers, true, 1));
            });
    List<Tensor> x = List.of(LOCAL.of(new double[] {0, Math.log(3), 800, 800}, 2, 2));
    assertArrayEquals(
        new double[] {0.25, 0.75, 0.5, 0.5}, softmax.apply(x).getFirst().toDoubleArray(), 1e-15);
    assertEquals(1, softmax.plan(x).loops());
  }

  @Test
  void allPairsNeverHoldTheLargeArray() {
    int n = 2000;
    Compiled pairs = of(a -> Elementwise.square(a.get(":, None").sub(a.get("None"))).sum(1));
    List<Tensor> a = List.of(LOCAL.arange(0.0, n, 1));
    Tensor sums = withinBytes(4 << 20, () -> pairs.apply(a).getFirst());
    assertEquals((n - 1.0) * n * (2 * n - 1) / 6, sums.get("0").toDouble());
    assertTrue(pairs.plan(a).peakBytesPerRank() < 1 << 20);
  }

  @Test
  void aRepeatedWithCopiesTheMatrixOnce() {
    Tensor matrix = LOCAL.zeros(FLOAT64, 1024, 1024);
    Compiled step = of(m -> m.with(Index.at(3), m.get("3").add(m.get("5")).add(1)));
    Tensor last = withinBytes(10 << 20, () -> step.repeat(100_000, List.of(matrix)).getFirst());
    assertEquals(List.of(1024e5, 0.0), List.of(last.sum().toDouble(), matrix.sum().toDouble()));
  }

  private static Tensor withinBytes(long bytes, Supplier<Tensor> work) {
    NativeMemory.trim();
    NativeMemory.resetPeak();
    long before = NativeMemory.liveBytes();
    Tensor result = work.get();
    assertTrue(
        NativeMemory.peakBytes() - before <= bytes, NativeMemory.peakBytes() - before + " bytes");
    return result;
  }

  @Test
  void aSteadyRepeatAllocatesNothing() {
    var threads =
        (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    Compiled step = of(x -> smooth(Shapes.roll(x, 1).mul(0.5).add(x.mean())));
    List<Tensor> x = List.of(LOCAL.linspace(0, 1, 40));
    step.repeat(20, x);
    long before = threads.getCurrentThreadAllocatedBytes();
    step.repeat(300_000, x);
    long bytes = threads.getCurrentThreadAllocatedBytes() - before;
    assertTrue(bytes < 8 * 300_000, bytes + " bytes");
  }

  @Test
  void itRecordsOnceForEachTypeAndMergesDropsAndHoists() {
    AtomicInteger recordings = new AtomicInteger();
    AtomicInteger calls = new AtomicInteger();
    DoubleUnaryOperator counted = value -> calls.incrementAndGet() * 0 + value;
    Compiled step =
        Compiled.of(
            in -> {
              recordings.incrementAndGet();
              Tensor _ = Shapes.concat(0, in.get(0), in.get(0));
              Tensor twice =
                  Elementwise.map(in.get(1), counted).add(Elementwise.map(in.get(1), counted));
              return List.of(in.get(0).add(twice), in.get(1));
            });
    List<Tensor> inputs = List.of(LOCAL.zeros(FLOAT64, 3), LOCAL.ones(FLOAT64, 3));
    assertEquals(60, step.repeat(10, inputs).getFirst().sum().toDouble());
    assertEquals(3, calls.get());
    step.apply(inputs);
    assertEquals(1, recordings.get());
    assertFalse(step.plan(inputs).toString().contains("concat"));
    step.apply(List.of(LOCAL.zeros(FLOAT64, 4), LOCAL.ones(FLOAT64, 4)));
    assertEquals(2, recordings.get());
  }

  @Test
  void repeatFollowsAChangeOfTypeAndRefusesOtherCounts() {
    List<Tensor> eight = List.of(LOCAL.full(INT32, 8, 2));
    assertArrayEquals(
        new double[] {0.25, 0.25}, of(x -> x.div(2)).repeat(5, eight).getFirst().toDoubleArray());
    assertArrayEquals(
        new double[] {8, 8}, of(x -> x.div(2)).repeat(0, eight).getFirst().toDoubleArray());
    assertThrows(IllegalArgumentException.class, () -> of(x -> x).repeat(-1, eight));
    assertThrows(
        IllegalArgumentException.class, () -> Compiled.of(_ -> List.of()).repeat(2, eight));
  }

  @Test
  void readingAValueNamesTheCallOnAllRanks() {
    World.run(
        3,
        world -> {
          List<Tensor> x = List.of(world.arange(9));
          Map<String, UnaryOperator<Tensor>> mistakes =
              Map.of(
                  "toDouble", t -> t.add(t.sum().toDouble()),
                  "local", t -> world.of(t.local()),
                  "printing",
                      t -> {
                        world.println(t);
                        return t;
                      },
                  "mask", t -> t.get(Index.of(Elementwise.greater(t, 3))),
                  "nonzero", t -> Sorting.nonzero(t).getFirst(),
                  "unique", Sorting::unique);
          new TreeMap<>(mistakes)
              .forEach(
                  (name, mistake) -> {
                    String message =
                        String.valueOf(
                            assertThrows(IllegalStateException.class, () -> of(mistake).apply(x))
                                .getMessage());
                    assertTrue(message.contains(name) && message.contains("outside"), message);
                  });
          assertEquals(
              6,
              of(t -> Indexing.with(t, Index.of(Elementwise.greater(t, 3)), 0))
                  .apply(x)
                  .getFirst()
                  .sum()
                  .toLong());
        });
  }

  @Test
  void anUnusedStepThatFailsStillThrowsOnAllRanks() {
    World.run(
        3,
        world -> {
          Compiled step =
              of(
                  x -> {
                    Tensor _ = Elementwise.mapLong(x, value -> 1 / (value - 8));
                    return x;
                  });
          assertThrows(ArithmeticException.class, () -> step.apply(List.of(world.arange(9))));
          assertEquals(36, world.arange(9).sum().toLong());
        });
  }

  @Test
  void drawsAdvanceAsTheyDoEagerly() {
    World.run(
        2,
        world -> {
          Function<RandomTensors, UnaryOperator<Tensor>> noisy =
              source -> x -> x.mul(0.5).add(source.normal(6)).add(world.random(2).uniform(6));
          UnaryOperator<Tensor> eager = noisy.apply(world.random(1));
          Compiled step = of(noisy.apply(world.random(1)));
          Tensor expected = world.zeros(FLOAT64, 6);
          List<Tensor> actual = step.repeat(11, step.apply(List.of(expected)));
          for (int i = 0; i < 12; i++) {
            expected = eager.apply(expected);
          }
          assertArrayEquals(expected.toDoubleArray(), actual.getFirst().toDoubleArray());
        });
  }

  @Test
  void resultsJoinTheScopeAndTheCacheDoesNot() {
    Compiled step = of(x -> x.add(LOCAL.of(new double[] {1, 2})));
    Tensor first;
    try (Scope _ = LOCAL.scope()) {
      first = step.apply(List.of(LOCAL.ones(FLOAT64, 2))).getFirst();
    }
    assertThrows(IllegalStateException.class, first::toDoubleArray);
    assertArrayEquals(
        new double[] {1, 2},
        step.apply(List.of(LOCAL.zeros(FLOAT64, 2))).getFirst().toDoubleArray());
  }

  @Test
  void averagesStayInRangeInsideALoop() {
    Compiled step = Compiled.of(in -> List.of(Linalg.norm(in.get(0), 0), in.get(1).mean()));
    List<Tensor> results =
        step.apply(
            List.of(
                LOCAL.of(new double[] {3e210, 3e-210, 4e210, 4e-210}, 2, 2),
                LOCAL.full(FLOAT32, 3e38, 4)));
    assertEquals(1, results.get(0).get("0").toDouble() / 5e210, 1e-15);
    assertEquals(1, results.get(0).get("1").toDouble() / 5e-210, 1e-15);
    assertEquals(3e38f, results.get(1).toDouble());
  }

  @Test
  void threadsShareOne() throws Exception {
    Compiled step = of(x -> smooth(x.add(1)));
    try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
      List<Future<Double>> sums =
          IntStream.range(0, 64)
              .mapToObj(
                  i ->
                      threads.submit(
                          () ->
                              step.repeat(30, List.of(LOCAL.full(FLOAT64, i, 100)))
                                  .getFirst()
                                  .sum()
                                  .toDouble()))
              .toList();
      for (int i = 0; i < sums.size(); i++) {
        assertEquals(100.0 * (i + 30), sums.get(i).get());
      }
    }
  }

  @Test
  void aPropertyTurnsRecordingOff() {
    System.setProperty("tartan.compile", "false");
    try {
      assertEquals(
          12,
          of(x -> x.add(x.sum().toDouble()))
              .repeat(2, List.of(LOCAL.scalar(3.0)))
              .getFirst()
              .toDouble());
    } finally {
      System.clearProperty("tartan.compile");
    }
  }
}
