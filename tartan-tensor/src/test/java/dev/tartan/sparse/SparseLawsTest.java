package dev.tartan.sparse;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Elementwise;
import dev.tartan.Reductions;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.fixtures.Agreement;
import dev.tartan.fixtures.Spreads;
import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.composite.Aggregates;
import dev.tartan.layout.Distribution;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Neither distribution nor storage changes a result: sparse tensors against replicated dense. */
@ParameterizedClass
@ValueSource(ints = {1, 2, 3, 4, 7})
class SparseLawsTest {
  private static final Agreement EQUAL = new Agreement(0, false);
  private static final List<BinaryOperator<Tensor>> BINARY =
      List.of(Tensor::add, Tensor::sub, Tensor::mul, Elementwise::maximum, Elementwise::less);

  private final int ranks;

  SparseLawsTest(int ranks) {
    this.ranks = ranks;
  }

  private interface Trial {
    void run(World world, SplittableRandom random);
  }

  private void repeat(int trials, Trial trial) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          for (int i = 0; i < trials; i++) {
            trial.run(world, random);
          }
        });
  }

  @Test
  void redistributionKeepsEveryEntry() {
    repeat(
        12,
        (world, random) -> {
          DType[] types = DType.values();
          DType dtype = types[random.nextInt(types.length)];
          Sample x = Sample.draw(world, random, dtype, Sample.FINITE, 0, Sample.shape(random, 0));
          for (Distribution target : Spreads.of(ranks, x.dense().shape())) {
            Tensor moved = x.sparse().redistribute(target);
            assertEquals(target, moved.distribution());
            assertEquals(Sparse.nnz(x.sparse()), Sparse.nnz(moved));
            Sample.assertSame(x.dense(), moved, Agreement.EXACT, x + " to " + target);
          }
        });
  }

  @Test
  void unaryOperationsMapTheFill() {
    List<UnaryOperator<Tensor>> operations =
        List.of(
            Elementwise::exp,
            Elementwise::isnan,
            t -> t.add(2),
            t -> Elementwise.divide(1, t),
            t -> t.astype(DType.COMPLEX64));
    repeat(
        10,
        (world, random) -> {
          Sample x = Sample.draw(world, random, DType.FLOAT32, Sample.ANY, Sample.shape(random, 0));
          for (UnaryOperator<Tensor> operation : operations) {
            Tensor result = operation.apply(x.sparse());
            assertEquals(Sparse.nnz(x.sparse()), Sparse.nnz(result));
            Sample.assertSame(operation.apply(x.dense()), result, new Agreement(2, true), "" + x);
          }
        });
  }

  @Test
  void sparseOperandsBroadcastTogether() {
    repeat(
        60,
        (world, random) -> {
          long[] shape = Sample.shape(random, 0);
          Sample x = Sample.draw(world, random, DType.FLOAT64, Sample.ANY, part(random, shape));
          Sample y = Sample.draw(world, random, DType.FLOAT32, Sample.ANY, part(random, shape));
          Sample z = Sample.draw(world, random, DType.BOOL, Sample.FINITE, part(random, shape));
          for (BinaryOperator<Tensor> operation : BINARY) {
            Tensor result = operation.apply(x.sparse(), y.sparse());
            assertTrue(result.isSparse());
            Sample.assertSame(operation.apply(x.dense(), y.dense()), result, EQUAL, x + ", " + y);
          }
          Sample.assertSame(
              Elementwise.where(z.dense(), x.dense(), y.dense()),
              Elementwise.where(z.sparse(), x.sparse(), y.sparse()),
              EQUAL,
              z + ", " + x + ", " + y);
        });
  }

  @Test
  void aDenseOperandMakesTheResultDenseUnlessZerosAnnihilateIt() {
    repeat(
        40,
        (world, random) -> {
          long[] shape = Sample.shape(random, 1);
          Sample x = Sample.draw(world, random, DType.INT32, Sample.FINITE, part(random, shape));
          Sample y = Sample.draw(world, random, DType.FLOAT32, Sample.FINITE, part(random, shape));
          Tensor dense = Spreads.random(world, y.dense().local(), random);
          boolean scalar = dense.ndim() == 0 && x.sparse().ndim() > 0;
          Tensor product = dense.mul(x.sparse());
          Tensor difference = x.sparse().sub(dense);
          assertEquals(scalar || x.sparse().fill() == 0, product.isSparse());
          assertEquals(scalar, difference.isSparse());
          Sample.assertSame(dense.mul(x.dense()), product, EQUAL, x + ", " + dense);
          Sample.assertSame(x.dense().sub(dense), difference, EQUAL, x + ", " + dense);
        });
  }

  /** A shape that broadcasts to the given one. */
  private static long[] part(SplittableRandom random, long[] shape) {
    int dropped = random.nextInt(4) == 0 ? random.nextInt(shape.length + 1) : 0;
    return Arrays.stream(shape).skip(dropped).map(n -> random.nextInt(4) == 0 ? 1 : n).toArray();
  }

  @Test
  void everyReductionCountsTheUnstoredElements() {
    DType[] types = {DType.FLOAT64, DType.FLOAT32, DType.INT16, DType.BOOL, DType.COMPLEX128};
    repeat(
        ranks == 1 ? 150 : 20,
        (world, random) -> {
          DType dtype = types[random.nextInt(types.length)];
          double[] pool = dtype.isFloating() && random.nextBoolean() ? Sample.ANY : Sample.FINITE;
          Sample x = Sample.draw(world, random, dtype, pool, Sample.shape(random, 0));
          int[] axes =
              IntStream.range(0, x.dense().ndim()).filter(_ -> random.nextBoolean()).toArray();
          boolean keepDims = random.nextBoolean();
          int ddof = random.nextInt(2);
          reductions(ddof, keepDims, axes)
              .forEach(
                  (name, reduction) ->
                      compare(reduction, x, name + " over " + Arrays.toString(axes) + " of " + x));
        });
  }

  private static Map<String, UnaryOperator<Tensor>> reductions(
      int ddof, boolean keepDims, int[] axes) {
    Map<String, UnaryOperator<Tensor>> all = new TreeMap<>();
    all.put("sum", t -> Reductions.sum(t, keepDims, axes));
    all.put("prod", t -> Reductions.prod(t, keepDims, axes));
    all.put("min", t -> Reductions.min(t, keepDims, axes));
    all.put("max", t -> Reductions.max(t, keepDims, axes));
    all.put("mean", t -> Reductions.mean(t, keepDims, axes));
    all.put("var", t -> Reductions.var(t, ddof, keepDims, axes));
    all.put("std", t -> Reductions.std(t, ddof, keepDims, axes));
    all.put("any", t -> Reductions.any(t, keepDims, axes));
    all.put("all", t -> Reductions.all(t, keepDims, axes));
    all.put("countNonzero", t -> Reductions.countNonzero(t, keepDims, axes));
    all.put("argmin", t -> Reductions.argmin(t, keepDims, axes));
    all.put("argmax", t -> Reductions.argmax(t, keepDims, axes));
    all.put("nansum", t -> Reductions.nansum(t, keepDims, axes));
    all.put("nanprod", t -> Reductions.nanprod(t, keepDims, axes));
    all.put("nanmin", t -> Reductions.nanmin(t, keepDims, axes));
    all.put("nanmax", t -> Reductions.nanmax(t, keepDims, axes));
    all.put("nanmean", t -> Reductions.nanmean(t, keepDims, axes));
    all.put("nanvar", t -> Reductions.nanvar(t, ddof, keepDims, axes));
    all.put("nanstd", t -> Reductions.nanstd(t, ddof, keepDims, axes));
    all.put("nanargmin", t -> Reductions.nanargmin(t, keepDims, axes));
    all.put("nanargmax", t -> Reductions.nanargmax(t, keepDims, axes));
    all.put(
        "norm", t -> TensorHandle.tensor(Aggregates.norm(TensorHandle.value(t), keepDims, axes)));
    return all;
  }

  private static void compare(UnaryOperator<Tensor> reduction, Sample x, String what) {
    Tensor expected;
    try {
      expected = reduction.apply(x.dense());
    } catch (IllegalArgumentException refusal) {
      assertThrows(IllegalArgumentException.class, () -> reduction.apply(x.sparse()), what);
      return;
    }
    Sample.assertSame(expected, reduction.apply(x.sparse()), new Agreement(256, false), what);
  }
}
