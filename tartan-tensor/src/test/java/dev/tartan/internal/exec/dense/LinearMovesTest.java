package dev.tartan.internal.exec.dense;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tartan.Layouts;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.LinearLayout;
import dev.tartan.layout.LinearLayout.Dim;
import dev.tartan.layout.Mesh;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinearMovesTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 8})
  void tensorsGoIntoBetweenAndOutOfAnyLayouts(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          Mesh mesh = Mesh.of("q", Math.max(1, ranks / 2), "p", Math.min(2, ranks));
          for (int trial = 0; trial < 40; trial++) {
            long[] shape = {1L << random.nextInt(5), 1L << random.nextInt(5)};
            DType dtype = List.of(DType.INT16, DType.INT32, DType.INT64).get(trial % 3);
            Tensor tensor = Numbered.tensor(world, Numbered.anywhere(random, ranks, shape), dtype);
            LinearLayout first = surjective(random, mesh, shape);
            LinearLayout second = surjective(random, mesh, shape);
            NdArray buffer = Layouts.toLinear(tensor, first);
            assertArrayEquals(expected(first, world.rank(), shape), buffer.toLongArray());
            buffer = Layouts.convert(world, mesh, buffer, first, second);
            assertArrayEquals(expected(second, world.rank(), shape), buffer.toLongArray());
            Distribution target = Numbered.anywhere(random, ranks, shape);
            Tensor back = Layouts.fromLinear(world, buffer, second, target);
            assertEquals(target, back.distribution());
            Numbered.check(back);
          }
        });
  }

  private static LinearLayout surjective(SplittableRandom random, Mesh mesh, long[] shape) {
    long share = Math.max(1, shape[0] * shape[1] / mesh.size()) << random.nextInt(2);
    List<Dim> inputs =
        List.of(new Dim("offset", share), new Dim("p", mesh.size(1)), new Dim("q", mesh.size(0)));
    while (true) {
      LinearLayout layout = LinearLayout.onto(new Dim("i", shape[0]), new Dim("j", shape[1]));
      for (Dim input : inputs) {
        long[][] bases = new long[input.bits()][];
        Arrays.setAll(
            bases, _ -> new long[] {random.nextLong(shape[0]), random.nextLong(shape[1])});
        layout = layout.withInput(input.name(), bases);
      }
      if (layout.isSurjective()) {
        return layout;
      }
    }
  }

  private static long[] expected(LinearLayout layout, int rank, long[] shape) {
    return LongStream.range(0, layout.inputs().getFirst().size())
        .map(offset -> Numbered.position(shape, layout.apply(offset, rank % 2, rank / 2)))
        .toArray();
  }

  @Test
  void aLargeBitReversalMovesOnlyWhatEachRankLacks() {
    int bits = 21;
    World.run(
        2,
        world -> {
          long[][] reversed =
              IntStream.range(0, bits)
                  .mapToObj(bit -> new long[] {1L << (bits - 1 - bit)})
                  .toArray(long[][]::new);
          LinearLayout layout =
              LinearLayout.onto(new Dim("i", 1L << bits))
                  .withInput("offset", Arrays.copyOf(reversed, bits - 1))
                  .withInput("ranks", reversed[bits - 1]);
          Tensor tensor = Numbered.tensor(world, Distribution.split(2, 0, 1L << bits));
          long before = world.comm().bytesReceived();
          NdArray buffer = Layouts.toLinear(tensor, layout);
          assertEquals(8L << (bits - 2), world.comm().bytesReceived() - before);
          assertArrayEquals(
              LongStream.range(0, 1L << (bits - 1))
                  .map(k -> (Long.reverse(k) >>> (Long.SIZE - bits)) + world.rank())
                  .toArray(),
              buffer.toLongArray());
        });
  }

  @Test
  void layoutsAndBuffersThatDoNotFitAreRefusedOnAllRanks() {
    World.run(
        2,
        world -> {
          Distribution halves = Distribution.split(2, 0, 8);
          Tensor tensor = Numbered.tensor(world, halves);
          for (String bad :
              List.of("offset=[1] x=[2] -> i=4", "offset=[1] x=[2,4] -> i=8", "lane=[4] -> i=8")) {
            assertThrows(
                IllegalArgumentException.class,
                () -> Layouts.toLinear(tensor, LinearLayout.parse(bad)));
          }
          LinearLayout good = LinearLayout.of(halves);
          NdArray uneven = NdArray.zeros(DType.INT64, 4 + world.rank());
          NdArray mixed = NdArray.zeros(world.rank() == 0 ? DType.INT64 : DType.INT32, 4);
          for (NdArray bad : List.of(uneven, mixed)) {
            assertThrows(
                IllegalArgumentException.class, () -> Layouts.fromLinear(world, bad, good, halves));
          }
          LinearLayout partial = LinearLayout.parse("offset=[1,2] x=[0] -> i=8");
          assertThrows(
              IllegalArgumentException.class,
              () -> Layouts.fromLinear(world, tensor.local(), partial, halves));
          Numbered.check(Layouts.fromLinear(world, tensor.local(), good, halves));
        });
  }
}
