package dev.tartan.tiled;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Elementwise;
import dev.tartan.Linalg;
import dev.tartan.Reductions;
import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.TensorData;
import dev.tartan.Tiled;
import dev.tartan.World;
import dev.tartan.array.DType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Elementwise functions, reductions and views of random tiled tensors give what the dense ones do.
 */
class TiledOperationsPropertyTest {
  private static final List<BinaryOperator<Tensor>> MAPS =
      List.of(
          Tensor::add,
          Tensor::sub,
          Tensor::mul,
          (x, y) -> x.div(Elementwise.abs(y).add(1)),
          (x, y) -> Elementwise.abs(x).div(Elementwise.abs(y)),
          (x, y) -> Elementwise.conj(x).mul(y),
          (x, y) -> Elementwise.imag(x).add(Elementwise.real(y)),
          (x, y) -> Elementwise.maximum(Elementwise.real(x), Elementwise.real(y)),
          (x, y) -> Elementwise.where(Elementwise.greater(Elementwise.abs(y), 2), x, y),
          (x, y) -> x.mul(y.sum()),
          (x, y) -> x.mul(y.sum(0)),
          (x, _) -> x.mul(-2.5),
          (x, _) -> x.add(1),
          (x, _) -> x.mul(x).mul(x),
          (x, _) -> x.astype(DType.BOOL),
          (x, _) ->
              Elementwise.real(x).astype(DType.INT8).astype(DType.UINT8).astype(DType.FLOAT32),
          (x, _) -> Elementwise.exp(x.div(16)),
          (x, _) -> Elementwise.cos(x.div(4)),
          (x, _) -> Elementwise.tanh(Elementwise.real(x)),
          (x, _) -> Elementwise.map(Elementwise.real(x), value -> value * (value + 1)));

  private static final List<BiFunction<Tensor, int[], Tensor>> FOLDS =
      List.of(
          Reductions::sum,
          Reductions::mean,
          Reductions::var,
          Reductions::any,
          Reductions::all,
          Reductions::countNonzero,
          (x, axes) -> Reductions.max(Elementwise.real(x), axes),
          (x, axes) -> Reductions.min(Elementwise.abs(x), axes),
          (x, axes) -> Reductions.prod(Elementwise.sign(Elementwise.real(x)), axes),
          (x, axes) -> Linalg.vectorNorm(x, 2, axes),
          (x, axes) -> Linalg.vectorNorm(x, 3, axes));

  private static Sample sample(World world, Random random) {
    return Sample.random(world, random, Sample.spaces(random, 1 + random.nextInt(4)));
  }

  @Test
  void elementwiseFunctionsAndDotProducts() {
    Sample.sweep(
        8,
        (world, random) -> {
          List<Sample.Space> spaces = Sample.spaces(random, 1 + random.nextInt(4));
          Sample x = Sample.random(world, random, spaces);
          Sample y = Sample.random(world, random, spaces);
          Tensor like = x.description().project(y.dense());
          for (int i = 0; i < 6; i++) {
            int map = random.nextInt(MAPS.size());
            Tensor other = List.of(y.tiled(), y.dense(), like).get(i % 3);
            Tensor expected = MAPS.get(map).apply(x.dense(), other.toDense());
            Tensor actual = MAPS.get(map).apply(x.tiled(), other);
            String what = "function " + map + " of " + x.tiled() + " and " + other;
            Sample.assertSame(expected, actual, what);
            Sample.assertSame(expected, Tiled.like(actual).from(expected), what);
          }
          Sample.assertSame(
              Linalg.vecdot(x.dense(), y.dense()), Linalg.vecdot(x.tiled(), y.tiled()), "vecdot");
        });
  }

  @Test
  void addScaledKeepsAnAntisymmetry() {
    World.run(
        2,
        world -> {
          Tiled structure = Tiled.of(20, 20).antisymmetric(0, 1);
          Tensor x = structure.fromFunction(world, at -> at[0]);
          Tensor y = structure.fromFunction(world, at -> at[1]);
          Tensor sum = Elementwise.addScaled(x, 3, y);
          assertEquals(Tiled.storedSize(x), Tiled.storedSize(sum));
          assertArrayEquals(
              x.toDense().add(y.toDense().mul(3)).toDoubleArray(), sum.toDense().toDoubleArray());
        });
  }

  @Test
  void reductions() {
    Sample.sweep(
        8,
        (world, random) -> {
          Sample x = sample(world, random);
          for (int i = 0; i < 5; i++) {
            int fold = random.nextInt(FOLDS.size());
            int[] axes =
                IntStream.range(0, x.dense().ndim()).filter(_ -> random.nextInt(3) == 0).toArray();
            String what =
                "reduction " + fold + " over " + Arrays.toString(axes) + " of " + x.tiled();
            Sample.assertSame(
                FOLDS.get(fold).apply(x.dense(), axes),
                FOLDS.get(fold).apply(x.tiled(), axes),
                what);
          }
        });
  }

  @Test
  void transposesSlicesAndText() {
    List<String> slices = List.of(":", "1:", "::2", "::-1", "-1", "7:2:-3", "0:0");
    Sample.sweep(
        6,
        (world, random) -> {
          Sample x = sample(world, random);
          Sample.assertSame(x.dense(), x.tiled().toDense(), "toDense");
          List<Integer> axes =
              new ArrayList<>(IntStream.range(0, x.dense().ndim()).boxed().toList());
          Collections.shuffle(axes, random);
          int[] order = axes.stream().mapToInt(axis -> axis).toArray();
          Tensor turned = x.tiled().transpose(order);
          Sample.assertSame(x.dense().transpose(order), turned, "transpose");
          assertEquals(Tiled.storedSize(x.tiled()), Tiled.storedSize(turned));
          String index =
              axes.stream()
                  .map(_ -> slices.get(random.nextInt(slices.size())))
                  .collect(Collectors.joining(","));
          Sample.assertSame(x.dense().get(index), x.tiled().get(index), index);
          Tensor wider = Shapes.expandDims(x.tiled(), order[0]);
          Sample.assertSame(Shapes.expandDims(x.dense(), order[0]), wider, "expandDims");
          Sample.assertSame(x.dense(), Shapes.squeeze(wider, order[0]), "squeeze");
          assertEquals(
              TensorData.format(Elementwise.abs(x.dense())),
              TensorData.format(Elementwise.abs(x.tiled())));
        });
  }

  @Test
  void averagesOverOrdersOfAxes() {
    Sample.sweep(
        6,
        (world, random) -> {
          int ndim = 2 + random.nextInt(3);
          Sample x =
              Sample.random(
                  world, random, Collections.nCopies(ndim, Sample.spaces(random, ndim).getFirst()));
          int axis = 1 + random.nextInt(ndim - 1);
          Tensor swapped = Shapes.swapAxes(x.dense(), 0, axis);
          Tensor source = random.nextInt(4) == 0 ? x.dense() : x.tiled();
          Sample.assertSame(
              x.dense().add(swapped).div(2),
              Tiled.symmetrize(source, 0, axis),
              "symmetrize " + source);
          Sample.assertSame(
              x.dense().sub(swapped).div(2),
              Tiled.antisymmetrize(source, axis, 0),
              "antisymmetrize " + source);
          Sample.assertSame(x.dense().div(1), x.description().project(x.dense().div(1)), "project");
        });
  }
}
