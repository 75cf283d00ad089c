package dev.tartan.elementwise;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Linalg;
import dev.tartan.Reductions;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Parallel;
import dev.tartan.fixtures.Spreads;
import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.composite.Aggregates;
import dev.tartan.layout.Distribution;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReproducibleModeTest {
  @BeforeEach
  void enable() {
    System.setProperty("tartan.reproducible", "true");
  }

  @AfterEach
  void disable() {
    System.clearProperty("tartan.reproducible");
  }

  /** Magnitudes far apart, so that any change in the order of an ordinary sum shows. */
  private static NdArray values(int rows, int columns) {
    SplittableRandom random = new SplittableRandom(rows);
    double[] values = new double[rows * columns];
    Arrays.setAll(values, _ -> Math.scalb(random.nextGaussian(), random.nextInt(-12, 12)));
    return NdArray.of(values, rows, columns);
  }

  private static double[] statistics(Tensor x, Tensor y) {
    return Stream.of(new int[0], new int[] {0}, new int[] {1})
        .flatMap(
            axes ->
                Stream.of(
                    x.sum(axes),
                    x.mean(axes),
                    Reductions.var(x, axes),
                    TensorHandle.tensor(
                        Aggregates.dot(
                            TensorHandle.value(x), TensorHandle.value(y), true, false, axes)),
                    Linalg.norm(x, axes)))
        .flatMapToDouble(result -> DoubleStream.of(Spreads.gather(result).real().toDoubleArray()))
        .toArray();
  }

  @ParameterizedTest
  @CsvSource({"2, FLOAT64", "3, FLOAT32", "4, FLOAT64", "4, COMPLEX128", "7, FLOAT64"})
  void noDistributionChangesABit(int ranks, DType dtype) {
    NdArray whole = values(23, 70).astype(dtype);
    Tensor alone = World.local().of(whole);
    double[] expected = statistics(alone, alone.add(1));
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          for (Distribution spread : Spreads.of(ranks, whole.shape())) {
            Tensor x = Spreads.place(world, whole, spread);
            assertArrayEquals(expected, statistics(x, Spreads.random(world, whole, random).add(1)));
          }
        });
  }

  @Test
  void neitherThreadsNorStridesChangeABit() {
    NdArray whole = values(300, 500);
    Tensor x = World.local().of(whole);
    Tensor columnMajor = World.local().of(whole.transpose().copy()).transpose();
    double[] expected = statistics(x, x);
    try (Parallel.Budget _ = Parallel.limit(1)) {
      assertArrayEquals(expected, statistics(columnMajor, x));
    }
  }

  @Test
  void theSumIsTheExactOneRounded() {
    NdArray whole = values(40, 50);
    double exact =
        DoubleStream.of(whole.toDoubleArray())
            .mapToObj(BigDecimal::new)
            .reduce(BigDecimal.ZERO, BigDecimal::add)
            .doubleValue();
    World.run(3, world -> assertEquals(exact, world.split(1).of(whole).sum().toDouble()));
  }
}
