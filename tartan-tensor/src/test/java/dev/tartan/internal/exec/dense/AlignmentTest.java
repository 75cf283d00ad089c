package dev.tartan.internal.exec.dense;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.TensorHandle;
import dev.tartan.layout.Distribution;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AlignmentTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7})
  void eightsByRowsPlusOnesByColumnsAreNinesByRows(int ranks) {
    World.run(
        ranks,
        world -> {
          Tensor eights = world.split(0).full(DType.FLOAT64, 8.0, 4, 6);
          Tensor ones = world.split(1).ones(DType.FLOAT32, 4, 6);
          for (Tensor sum : List.of(eights.add(ones), ones.add(eights))) {
            assertEquals(OptionalInt.of(0), sum.splitAxis());
            assertEquals(DType.FLOAT64, sum.dtype());
            assertArrayEquals(
                DoubleStream.generate(() -> 9).limit(24).toArray(), sum.toDoubleArray());
          }
          assertEquals(OptionalInt.of(1), ones.splitAxis());
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void operandsBroadcastFromAnyDistributions(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          for (int trial = 0; trial < 80; trial++) {
            long[] full = random.longs(random.nextInt(4), 0, 12).toArray();
            long[] left = broadcastable(random, full);
            long[] right = broadcastable(random, full);
            Tensor a = Numbered.tensor(world, Numbered.anywhere(random, ranks, left));
            Tensor b = Numbered.tensor(world, Numbered.anywhere(random, ranks, right), DType.INT16);
            Numbered.check(a.mul(10_000).sub(b), i -> 10_000 * at(left, i) - at(right, i));
          }
        });
  }

  private static long[] broadcastable(SplittableRandom random, long[] full) {
    if (random.nextBoolean()) {
      return full;
    }
    return Arrays.stream(full, random.nextInt(full.length + 1), full.length)
        .map(extent -> random.nextInt(3) == 0 ? 1 : extent)
        .toArray();
  }

  private static long at(long[] shape, long[] index) {
    long[] own = new long[shape.length];
    Arrays.setAll(own, axis -> index[axis + index.length - shape.length] % shape[axis]);
    return Numbered.position(shape, own);
  }

  @Test
  void onlyTheSmallerOperandTravels() {
    World.run(
        2,
        world -> {
          Tensor matrix = Numbered.tensor(world, Distribution.split(2, 1, 6, 4));
          Tensor column = Numbered.tensor(world, Distribution.split(2, 0, 6, 1));
          long before = world.comm().bytesReceived();
          assertEquals(matrix.distribution(), column.add(matrix).distribution());
          assertEquals(3 * Long.BYTES, world.comm().bytesReceived() - before);
        });
  }

  @Test
  void aLargeOperandIsConsumedInRoundsEvenPastAFailure() {
    World.run(
        2,
        world -> {
          Tensor rows = Numbered.tensor(world, Distribution.split(2, 0, 1100, 1101));
          Tensor columns = rows.resplit(1);
          Alignment alignment = Alignment.of(TensorHandle.valuesOf(List.of(rows, columns)));
          Strided output = alignment.world().newShard(DType.INT64, alignment.result());
          if (world.rank() == 0) {
            alignment.apply(output, (inputs, window) -> window.copyFrom(inputs.getLast()));
            assertArrayEquals(rows.local().toLongArray(), output.toLongArray());
          } else {
            assertThrows(
                ArithmeticException.class,
                () ->
                    alignment.apply(output, (_, window) -> window.fill(Math.toIntExact(1L << 40))));
          }
          Numbered.check(rows.add(columns), i -> 2 * (1101 * i[0] + i[1]));
        });
  }
}
