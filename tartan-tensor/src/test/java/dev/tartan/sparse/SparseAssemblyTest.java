package dev.tartan.sparse;

import static dev.tartan.array.DType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.Monoid;
import dev.tartan.array.NdArray;
import dev.tartan.fixtures.Spreads;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SparseAssemblyTest {
  private static final int ROWS = 6;
  private static final int COLUMNS = 5;

  private static Tensor sometimes(
      World world, SplittableRandom random, double fill, long... shape) {
    double[] values =
        random
            .doubles(LongStream.of(shape).reduce(1, Math::multiplyExact))
            .map(u -> u < 0.5 ? fill : Math.floor(20 * u) - 15)
            .toArray();
    return Spreads.random(world, NdArray.of(values).reshape(shape), random);
  }

  private static Index positions(World world, SplittableRandom random, int extent, long... shape) {
    long count = LongStream.of(shape).reduce(1, Math::multiplyExact);
    NdArray list = NdArray.of(random.longs(count, -extent, extent).toArray()).reshape(shape);
    return Index.of(Spreads.random(world, list, random));
  }

  /** The dense updates are held to NumPy's by the indexing fixtures. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void updatesMatchTheDenseOnes(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          List<Index> indices =
              List.of(
                  Index.of("2, 3"),
                  Index.of("-1"),
                  Index.of("1:4, ::-2"),
                  Index.of("None, 3:3"),
                  Index.of("..."),
                  positions(world, random, ROWS, 8),
                  Index.of(Index.from(1), positions(world, random, COLUMNS, 3)),
                  Index.of(
                      positions(world, random, ROWS, 40), positions(world, random, COLUMNS, 40)),
                  Index.of(
                      positions(world, random, ROWS, 2, 3, 1),
                      positions(world, random, COLUMNS, 2, 1, 3)),
                  Index.of(Elementwise.greater(sometimes(world, random, 0, ROWS), 0.0)),
                  Index.of(
                      Elementwise.less(
                          sometimes(world, random, 0, ROWS, COLUMNS).toSparse(), 1.0)));
          for (Index index : indices) {
            for (int kind = 0; kind < 3; kind++) {
              double fill = random.nextInt(3) == 0 ? 2 : 0;
              Tensor dense = sometimes(world, random, fill, ROWS, COLUMNS);
              Tensor sparse = Sparse.fromDense(dense, fill);
              long[] shape = kind == 0 ? new long[0] : dense.get(index).shape();
              Tensor values = sometimes(world, random, 0, shape);
              Tensor given = kind == 2 ? values.toSparse() : values;
              Monoid monoid = random.nextBoolean() ? Monoid.SUM : Monoid.MAX;
              assertSame(dense.with(index, values), sparse, sparse.with(index, given), index);
              assertSame(
                  Indexing.scatter(dense, index, values, monoid),
                  sparse,
                  Indexing.scatter(sparse, index, given, monoid),
                  index);
            }
          }
        });
  }

  private static void assertSame(Tensor expected, Tensor target, Tensor updated, Index index) {
    assertTrue(updated.isSparse(), index.toString());
    assertEquals(target.distribution(), updated.distribution(), index.toString());
    assertArrayEquals(
        expected.toDoubleArray(), updated.toDense().toDoubleArray(), 0, index.toString());
  }

  @Test
  void nothingIsWrittenOut() {
    long n = 1L << 31;
    World.run(
        3,
        world -> {
          long[][] at = {{world.rank(), n - 1}, {n - 2, world.rank()}};
          Tensor a = Sparse.fromCoordinates(world, new long[] {n, n}, at, new double[] {1, 2});
          Index fixed = Index.of(world.of(new long[] {0, n - 1}));
          Tensor cleared = Indexing.with(a, fixed, 0.0);
          assertEquals(2, Sparse.nnz(cleared));
          assertEquals(4, Indexing.with(cleared, Index.of(fixed, fixed), 1.0).sum().toDouble());
          assertEquals(3, Sparse.nnz(Indexing.with(a, Index.of(":, 3:"), 0.0)));
          assertEquals(5, Sparse.nnz(Indexing.with(a, Index.of(Index.all(), fixed), 0.0)));
          assertEquals(
              3, Indexing.with(a, Index.of(Elementwise.greater(a, 1.0)), 0.0).sum().toDouble());
          Tensor block =
              Indexing.scatter(a, Index.of("-2:, :2"), world.ones(FLOAT64, 2, 2), Monoid.SUM);
          assertArrayEquals(
              new double[] {1, 1, 0, 3, 3, 2}, block.get("-2:, :3").toDense().toDoubleArray());
          assertEquals(18, a.with(Index.of("5:, 5:"), a.get(":-5, 5:").mul(3)).sum().toDouble());

          Tensor paths = a.withFill(Double.POSITIVE_INFINITY);
          assertEquals(2, Sparse.nnz(Indexing.with(paths, fixed, Double.POSITIVE_INFINITY)));

          Tensor zipped = Elementwise.zip(a, cleared.transpose(), (x, y) -> x - 10 * y + 1);
          assertEquals(8, Sparse.nnz(zipped));
          assertEquals(-9, zipped.min().toDouble());
          assertEquals(1, zipped.get("7, 7").toDouble());
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void diagonalsLieWhereSciPyPutsThem(int ranks) {
    World.run(
        ranks,
        world -> {
          Tensor main = world.split(0).of(new long[] {1, 0, 3});
          Tensor a =
              Sparse.diags(
                  List.of(world.scalar(0.5), main, main.get("::2")), new long[] {-2, 0, 1}, 4, 3);
          assertArrayEquals(
              new double[] {1, 1, 0, 0, 0, 3, 0.5, 0, 3, 0, 0.5, 0}, a.toDense().toDoubleArray());
          assertEquals(6, Sparse.nnz(a));
          assertEquals(
              2,
              Sparse.diags(world, new double[] {2}, new long[] {1L << 39}, 1, 1L << 40)
                  .sum()
                  .toDouble());
          for (long[] offsets : new long[][] {{1, 1}, {0, 9}, {0}, {0, 2}}) {
            assertThrows(
                IllegalArgumentException.class,
                () -> Sparse.diags(List.of(main, main), offsets, 3, 3));
          }
        });
  }
}
