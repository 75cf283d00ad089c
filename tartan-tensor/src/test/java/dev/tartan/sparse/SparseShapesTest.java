package dev.tartan.sparse;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Shapes;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.TensorData;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.fixtures.Agreement;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Changes of shape keep a tensor sparse, and give what they give for a dense one. */
class SparseShapesTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void agreeWithDense(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(ranks);
          for (int trial = 0; trial < 12; trial++) {
            long[] shape = random.longs(3, 1, 6).toArray();
            Sample x = Sample.draw(world, random, DType.FLOAT64, Sample.ANY, shape);
            assertEquals(TensorData.format(x.dense()), TensorData.format(x.sparse()));
            operations(world, random, shape, x.sparse().fill() == 0)
                .forEach(
                    (name, operation) -> {
                      Tensor result = operation.apply(x.sparse());
                      String what = name + " of " + x;
                      assertTrue(result.isSparse(), what);
                      Sample.assertSame(operation.apply(x.dense()), result, Agreement.EXACT, what);
                    });
          }
        });
  }

  private static Map<String, UnaryOperator<Tensor>> operations(
      World world, SplittableRandom random, long[] shape, boolean zeroFill) {
    int axis = random.nextInt(3);
    long k = random.nextLong(-3, 4);
    Index[] ranges = {range(random), range(random), range(random)};
    Tensor picks = world.of(random.longs(random.nextInt(7), 0, shape[axis]).toArray());
    Map<String, UnaryOperator<Tensor>> operations = new LinkedHashMap<>();
    operations.put("transpose", t -> t.transpose(axis, (axis + 2) % 3, (axis + 1) % 3));
    operations.put("slice", t -> Indexing.get(t, ranges));
    operations.put("select", t -> Indexing.get(t, Index.at(-1), Index.newAxis(), ranges[1]));
    operations.put("take", t -> Indexing.take(t, picks, axis));
    operations.put("flip", t -> Shapes.flip(t, axis));
    operations.put("merge", t -> t.reshape(shape[0], -1));
    operations.put("regroup", t -> t.reshape(shape[2], 1, shape[1], shape[0]));
    operations.put("concat", t -> Shapes.concat(axis, t, t.astype(DType.FLOAT32).resplit(1)));
    operations.put("stack", t -> Shapes.stack(axis, t, t));
    operations.put("broadcast", t -> Shapes.broadcastTo(t, 2, shape[0], shape[1], shape[2]));
    operations.put("diagonal", t -> Shapes.diagonal(t, k, axis, (axis + 2) % 3));
    if (zeroFill) {
      operations.put("tril", t -> Shapes.tril(t, k));
      operations.put("triu", t -> Shapes.triu(t, k));
      operations.put("diag", t -> Shapes.diag(t.reshape(-1), k));
    }
    return operations;
  }

  private static Index range(SplittableRandom random) {
    long step = random.nextLong(1, 3) * (random.nextInt(3) == 0 ? -1 : 1);
    return random.nextBoolean()
        ? Index.step(step)
        : Index.range(random.nextLong(-6, 3), random.nextLong(-2, 7), step);
  }

  @Test
  void whatWouldDensifyNamesToDense() {
    World.run(
        2,
        world -> {
          Tensor zeros = Sparse.zeros(world, DType.FLOAT64, 3, 3);
          Tensor ones = zeros.withFill(1);
          for (Runnable refused :
              new Runnable[] {
                () -> Shapes.tril(ones), () -> Shapes.concat(0, zeros, ones), zeros::local
              }) {
            String message = assertThrows(RuntimeException.class, refused::run).getMessage();
            assertTrue(message.contains("toDense"), message);
          }
        });
  }
}
