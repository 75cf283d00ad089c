package dev.tartan.einsum;

import static dev.tartan.array.DType.BOOL;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT64;
import static dev.tartan.array.DType.INT8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Scope;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.Monoid;
import dev.tartan.array.Semiring;
import dev.tartan.internal.EinsumHandle;
import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.exec.contract.Explained;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.Placement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EinsumTest {
  private static Tensor counting(World world, long... shape) {
    long size = Arrays.stream(shape).reduce(1, (x, y) -> x * y);
    long[] values = new long[(int) size];
    Arrays.setAll(values, i -> i + 1);
    return world.split(0).of(values, shape);
  }

  private static long[] longs(String spec, Tensor... operands) {
    return Einsum.of(spec, operands).evaluate().toLongArray();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 7})
  void readsNumPysWholeGrammar(int ranks) {
    World.run(
        ranks,
        world -> {
          Tensor a = counting(world, 3, 3);
          Tensor v = counting(world, 3);
          assertEquals(15, Einsum.of("ii->", a).evaluate().toLong());
          assertEquals(15, Einsum.of("ii", a).evaluate().toLong());
          assertArrayEquals(new long[] {1, 5, 9}, longs("ii->i", a));
          assertArrayEquals(new long[] {1, 4, 7, 2, 5, 8, 3, 6, 9}, longs("ji", a));
          assertArrayEquals(new long[] {14, 32, 50}, longs("...β, β", a, v));
          assertArrayEquals(new long[] {1, 2, 3, 2, 4, 6, 3, 6, 9}, longs("i,j", v, v));
          assertArrayEquals(new long[] {6, 15, 24}, longs("ij,j->i", a, counting(world, 1)));
          Tensor batch = counting(world, 2, 1, 3);
          assertArrayEquals(
              new long[] {14, 32, 50, 32, 77, 122}, longs("...k,...k->...", batch, a));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void matmulFollowsNumPysRules(int ranks) {
    World.run(
        ranks,
        world -> {
          Tensor v = counting(world, 2);
          Tensor m = counting(world, 2, 2);
          Tensor stack = counting(world, 2, 1, 2, 2);
          assertEquals(5, v.matmul(v).toLong());
          assertArrayEquals(new long[] {5, 11}, m.matmul(v).toLongArray());
          assertArrayEquals(new long[] {7, 10}, v.matmul(m).toLongArray());
          assertArrayEquals(new long[] {7, 10, 19, 22}, v.matmul(stack).toLongArray());
          assertArrayEquals(
              new long[] {7, 10, 15, 22, 23, 34, 31, 46}, stack.matmul(m).toLongArray());
          assertArrayEquals(
              new long[] {2, 3, 2, 5}, stack.matmul(counting(world, 3, 2, 5)).shape());
          refused(() -> m.matmul(counting(world, 1, 2)), "(2, 2) and (1, 2)", "sizes 2 and 1");
          refused(
              () -> counting(world, 2, 2, 2).matmul(counting(world, 3, 2, 2)), "do not broadcast");
          refused(() -> m.matmul(v.matmul(v)), "scalar");
        });
  }

  @Test
  void typesPromoteAndBetaIsWeak() {
    World.run(
        2,
        world -> {
          Tensor bytes = world.ones(INT8, 200);
          Tensor floats = world.ones(FLOAT32, 200);
          Tensor truths = world.ones(BOOL, 200);
          assertEquals(-56, Einsum.of("i,i", bytes, bytes).evaluate().toLong());
          assertEquals(BOOL, Einsum.of("i,i", truths, truths).evaluate().dtype());
          assertEquals(FLOAT32, Einsum.of("i,i", bytes, floats).evaluate().dtype());
          assertEquals(FLOAT32, Einsum.of("i", floats).plus(0.5, floats).evaluate().dtype());
          assertEquals(INT8, Einsum.of("i", bytes).plus(2, bytes).evaluate().dtype());
          Tensor widened = Einsum.of("i", bytes).plus(0.5, bytes).evaluate();
          assertEquals(FLOAT64, widened.dtype());
          assertEquals(1.5, widened.toDoubleArray()[199]);
          refused(() -> Einsum.of("i", bytes).plus(300, bytes).evaluate(), "300", "INT8");
        });
  }

  @Test
  void integerInfinitiesSaturate() {
    World.run(
        3,
        world -> {
          long far = Long.MAX_VALUE;
          Tensor roads = world.split(1).of(new long[] {far, 2, far, far}, 2, 2);
          Einsum twoHops = Einsum.of("ik,kj->ij", roads, roads).over(Semiring.MIN_PLUS);
          assertArrayEquals(new long[] {far, far, far, far}, twoHops.evaluate().toLongArray());
          assertArrayEquals(
              new long[] {far, 3, far, far}, twoHops.plus(1.0, roads).evaluate().toLongArray());
        });
  }

  @Test
  void badInputIsRefusedOnEveryRankAndTheWorldStaysUsable() {
    World.run(
        3,
        world -> {
          Tensor a = counting(world, 2, 3);
          Tensor sparse = a.astype(FLOAT64).toSparse();
          Einsum gram = Einsum.of("ik,jk->ij", a, a);
          refused(() -> Einsum.of("ij,jk->ik", a, a).evaluate(), "'j'", "size 3", "but 2");
          refused(() -> Einsum.of("ij->ijk", a).plan(), "'k'");
          refused(() -> Einsum.of("ij"), "at least one operand");
          refused(() -> gram.plus(1, a).evaluate(), "addend", "(2, 3)", "(2, 2)");
          refused(() -> gram.mask(a).evaluate(), "mask", "(2, 3)");
          refused(() -> gram.distributed(Distribution.split(3, 0, 5)).evaluate(), "distribution");
          refused(() -> gram.distributed(Distribution.split(2, 0, 2, 2)).evaluate(), "2 ranks");
          refused(() -> gram.memory(-1), "negative");
          refused(() -> gram.memory(1).evaluate(), "needs", "budget is 1 bytes");
          refused(
              () -> Einsum.of("ij->i", sparse).over(Semiring.MIN_PLUS).evaluate(),
              "operand 0",
              "withFill",
              "toDense");
          Tensor pattern = sparse.astype(BOOL).withFill(1);
          refused(
              () -> Einsum.of("ij->i", pattern).over(Semiring.MIN_PLUS).evaluate(),
              "BOOL",
              "astype");
          refused(
              () -> Einsum.of("ij,jk->ik", sparse, a.transpose()).memory(1).plan(), "sparseOutput");
          Tensor released;
          try (Scope _ = world.scope()) {
            released = counting(world, 2);
          }
          assertThrows(IllegalStateException.class, () -> Einsum.of("i->", released).evaluate());
          assertArrayEquals(new long[] {14, 32, 32, 77}, gram.evaluate().toLongArray());
        });
  }

  @Test
  void aSemiringThatThrowsOnOneRankThrowsOnAll() {
    Semiring picky =
        Semiring.ofLong(
            "picky", 0, Long::sum, 1, (x, y) -> x == 5 && y == 5 ? Math.divideExact(x, 0) : x * y);
    World.run(
        3,
        world -> {
          Tensor v = counting(world, 3000);
          assertThrows(RuntimeException.class, () -> Einsum.of("i,i", v, v).over(picky).evaluate());
          assertEquals(3000L * 3001 * 6001 / 6, Einsum.of("i,i", v, v).evaluate().toLong());
        });
  }

  @Test
  void anAdditionThatThrowsInOneGroupThrowsOnAll() {
    Semiring picky =
        Semiring.ofLong(
            "picky",
            0,
            (x, y) -> x * y == 3 * 4 ? Math.divideExact(x, 0) : x + y,
            1,
            (x, y) -> x * y);
    Mesh mesh = Mesh.of("rows", 2, "columns", 2);
    Distribution tiles =
        Distribution.replicated(mesh, 2, 2)
            .with(0, Placement.blocks(mesh, 2, 0))
            .with(1, Placement.blocks(mesh, 2, 1));
    World.run(
        4,
        world -> {
          Einsum rowSums = Einsum.of("ij->i", counting(world, 2, 2).redistribute(tiles));
          assertThrows(RuntimeException.class, rowSums.over(picky)::evaluate);
          assertArrayEquals(new long[] {3, 7}, rowSums.evaluate().toLongArray());
        });
  }

  @Test
  void aReleasedAddendOrMaskThrowsOnEmptyShardsToo() {
    World.run(
        3,
        world -> {
          Tensor released;
          try (Scope _ = world.scope()) {
            released = counting(world, 2, 2);
          }
          Einsum product =
              Einsum.of("ik,kj->ij", counting(world, 2, 2), counting(world, 2, 2).replicate());
          assertThrows(IllegalStateException.class, product.plus(1, released)::evaluate);
          assertThrows(IllegalStateException.class, product.mask(released)::evaluate);
          assertArrayEquals(new long[] {7, 10, 15, 22}, product.evaluate().toLongArray());
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aSparseTensorMayHaveMoreElementsThanADoubleCounts(int ranks) {
    String letters = "abcdefghijklmnopqrstuvwxyz";
    long[] shape = new long[letters.length()];
    Arrays.fill(shape, 1L << 50);
    World.run(
        ranks,
        world -> {
          long[][] at = new long[shape.length][];
          Arrays.fill(at, new long[] {(long) world.rank() << 48});
          Tensor a = Sparse.fromCoordinates(world, shape, at, new double[] {2});
          assertEquals(2.0 * ranks, a.sum().toDouble());
          assertEquals(0, a.mean().toDouble());
          Einsum squares =
              Einsum.of(letters + "," + letters + "->" + letters.substring(1), a, a.resplit(1));
          String json = squares.plan().toJson();
          assertFalse(json.contains("NaN"), json);
          assertTrue(squares.plan().peakBytesPerRank() > 0, json);
          assertEquals(4.0 * ranks, squares.evaluate().sum().toDouble());
        });
  }

  @Test
  void anUnstoredZeroAnnihilatesNaN() {
    World.run(
        2,
        world -> {
          Tensor sparse = world.of(new double[] {2, 0, 0, 3}, 2, 2).toSparse();
          Tensor v = world.of(new double[] {Double.NaN, 1});
          assertArrayEquals(new double[] {Double.NaN, 3}, sparse.matmul(v).toDoubleArray());
        });
  }

  @Test
  void aReplicatedResultHasTheSameBitsOnEveryRank() {
    World.run(
        7,
        world -> {
          Tensor a = world.split(0).random(1).uniform(1000, 3);
          double total = Einsum.of("ki,kj->", a, a).evaluate().toDouble();
          assertEquals(
              world.comm().allReduce(total, Monoid.MIN), world.comm().allReduce(total, Monoid.MAX));
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 7})
  void aBandedMatrixFetchesOnlyAHalo(int ranks) {
    int n = 20_000;
    World.run(
        ranks,
        world -> {
          long[] rows = LongStream.range(0, world.rank() == 0 ? 2 * (n - 3) : 0).toArray();
          long[][] coordinates = {
            LongStream.of(rows).map(at -> at / 2).toArray(),
            LongStream.of(rows).map(at -> at / 2 + at % 2 * 3).toArray()
          };
          double[] values = LongStream.of(rows).mapToDouble(at -> at % 2 == 0 ? -1 : 1).toArray();
          Tensor differences =
              Sparse.fromCoordinates(world, new long[] {n, n}, coordinates, values);
          Tensor squares = Elementwise.square(world.split(0).arange(n).astype(FLOAT64));

          long before = world.comm().bytesReceived();
          Tensor product = differences.matmul(squares);
          long received = world.comm().bytesReceived() - before;

          assertTrue(received < 1000, received + " bytes");
          assertArrayEquals(
              LongStream.range(0, n).mapToDouble(i -> i < n - 3 ? 6 * i + 9 : 0).toArray(),
              product.toDoubleArray());
        });
  }

  @Test
  void aLoopNeitherPlansNorShipsAgain() {
    World.run(
        2,
        world -> {
          Tensor a = world.split(0).of(new double[400], 20, 20).add(1).toSparse();
          Einsum square = Einsum.of("ik,kj->ij", a, a);
          assertSame(square.plan(), Einsum.of("ik,kj->ij", a, a).plan());
          long[] received = new long[2];
          for (int turn = 0; turn < received.length; turn++) {
            try (Scope _ = world.scope()) {
              long before = world.comm().bytesReceived();
              Tensor product = square.evaluate();
              received[turn] = world.comm().bytesReceived() - before;
              assertEquals(20, product.toDoubleArray()[399]);
            }
          }
          assertTrue(received[0] > 200 * 8 && received[1] < 200, Arrays.toString(received));
        });
  }

  @Test
  void contractsAChainOfHundredsOfOperands() {
    World.run(
        2,
        world -> {
          Tensor shear = world.split(0).of(new long[] {1, 1, 0, 1}, 2, 2);
          StringJoiner spec = new StringJoiner(",");
          List<Tensor> operands = new ArrayList<>();
          for (int letter = '一'; operands.size() < 300; letter++) {
            spec.add(Character.toString(letter) + Character.toString(letter + 1));
            operands.add(shear);
          }
          Tensor power = Einsum.of(spec.toString(), operands).evaluate();
          assertEquals(INT64, power.dtype());
          assertArrayEquals(new long[] {1, 300, 0, 1}, power.toLongArray());
        });
  }

  @Test
  void explainsPredictedBesideMeasured() {
    World.run(
        2,
        world -> {
          Tensor a = counting(world, 100, 100);
          Explained explained = ((EinsumHandle) Einsum.of("ik,kj->ij", a, a)).explain();
          assertArrayEquals(
              a.matmul(a).toLongArray(), TensorHandle.tensor(explained.result()).toLongArray());
          assertTrue(explained.stageSeconds().stream().allMatch(seconds -> seconds > 0));
          assertTrue(explained.table().contains("predicted   measured"), explained::table);
        });
  }

  private static void refused(Executable call, String... parts) {
    String message =
        String.valueOf(assertThrows(IllegalArgumentException.class, call).getMessage());
    assertTrue(Arrays.stream(parts).allMatch(message::contains), message);
  }
}
