package dev.tartan.bench;

import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Shapes;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import java.io.IOException;
import java.util.function.LongToDoubleFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** Products with a sparse matrix: Tartan's side of {@code suites/sparse.py}. */
final class SparseBench implements Suite {
  private static final int DENSE_COLUMNS = 32;
  private static final int GRID = 64;

  @Override
  public void run(World world, String name, Stopwatch watch) throws IOException {
    String product = name.substring(0, name.indexOf('-'));
    Tensor a = matrix(world, name.substring(name.indexOf('-') + 1));
    if (product.equals("triangles")) {
      Tensor edges = Sparse.pattern(a.add(a.transpose())).astype(DType.FLOAT64);
      Tensor lower = Sparse.rebalance(Shapes.tril(edges, -1));
      watch.measure(
          () -> Einsum.of("ij,jk,ik->", lower, lower, lower).evaluate(), Tensor::toDouble);
      return;
    }
    long n = a.extent(0);
    Tensor b =
        switch (product) {
          case "vector" -> world.fromFunction(at -> uniform(at[0], 4), n);
          case "dense" ->
              world.fromFunction(at -> uniform(at[0] * DENSE_COLUMNS + at[1], 4), n, DENSE_COLUMNS);
          default -> a;
        };
    watch.measure(() -> a.matmul(b), c -> Elementwise.abs(c).sum().toDouble());
  }

  static Tensor matrix(World world, String name) {
    return switch (name) {
      case "random" ->
          build(
              world,
              200_000,
              2_000_000,
              i -> i / 10,
              i -> (long) (uniform(i, 1) * 200_000),
              i -> uniform(i, 3));
      case "laplacian" -> laplacian(world);
      default -> {
        Tensor half =
            build(world, 100_000, 500_000, i -> hub(i, 1), i -> hub(i, 2), i -> uniform(i, 3));
        yield half.add(half.transpose());
      }
    };
  }

  /** The seven-point stencil. A neighbour beyond the grid becomes a zero on the diagonal. */
  private static Tensor laplacian(World world) {
    LongUnaryOperator column =
        i -> {
          long row = i / 7;
          long point = i % 7;
          long stride = point < 2 ? 1 : point < 4 ? GRID : GRID * GRID;
          long step = point % 2 == 0 ? -1 : 1;
          long reached = row / stride % GRID + step;
          return point == 6 || reached < 0 || reached == GRID ? row : row + step * stride;
        };
    long n = (long) GRID * GRID * GRID;
    return build(
        world,
        n,
        7 * n,
        i -> i / 7,
        column,
        i -> i % 7 == 6 ? 6 : column.applyAsLong(i) == i / 7 ? 0 : -1);
  }

  /** A vertex, drawn so that degrees follow a power law with exponent 3. */
  private static long hub(long edge, long stream) {
    double u = uniform(edge, stream);
    return ((long) (u * u * 100_000)) * 7919 % 100_000;
  }

  private static Tensor build(
      World world,
      long n,
      long count,
      LongUnaryOperator row,
      LongUnaryOperator column,
      LongToDoubleFunction value) {
    long from = count * world.rank() / world.size();
    long to = count * (world.rank() + 1) / world.size();
    long[][] coordinates = {
      LongStream.range(from, to).map(row).toArray(),
      LongStream.range(from, to).map(column).toArray()
    };
    double[] values = LongStream.range(from, to).mapToDouble(value).toArray();
    return Sparse.fromCoordinates(world, new long[] {n, n}, coordinates, values);
  }

  /** SplitMix64's numbers in [0, 1), which both sides can compute for any index. */
  private static double uniform(long index, long stream) {
    long z = (index + (stream << 40)) * 0x9E3779B97F4A7C15L;
    z = (z ^ (z >>> 30)) * 0xBF58476D1CE4E5B9L;
    z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
    return (double) ((z ^ (z >>> 31)) >>> 11) * 0x1p-53;
  }
}
