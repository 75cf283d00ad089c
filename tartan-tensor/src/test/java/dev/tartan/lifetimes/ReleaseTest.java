package dev.tartan.lifetimes;

import static dev.tartan.array.DType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Scope;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.Duplicates;
import dev.tartan.array.Monoid;
import dev.tartan.array.NativeMemory;
import dev.tartan.array.NdArray;
import dev.tartan.array.Semiring;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReleaseTest {
  private static final World WORLD = World.local();

  /** The calls that compile a user's operator into a kernel, which they cache. */
  private static final Map<String, Consumer<DoubleBinaryOperator>> USES =
      Map.of(
          "dense semiring", add -> square(matrix(), add),
          "sparse semiring", add -> square(matrix().toSparse(), add),
          "zip", add -> Elementwise.zip(matrix(), matrix().toSparse(), add),
          "map", add -> Elementwise.map(matrix(), x -> add.applyAsDouble(x, x)),
          "monoid",
              add ->
                  Indexing.scatter(
                      matrix(),
                      Index.of(WORLD.arange(40)),
                      matrix(),
                      Monoid.ofDouble("own", 0, add)));

  private static Tensor matrix() {
    return WORLD.ones(FLOAT64, 40, 40);
  }

  private static void square(Tensor x, DoubleBinaryOperator add) {
    Einsum.of("ik,kj", x, x).over(Semiring.ofDouble("own", 0, add, 1, (a, b) -> a * b)).evaluate();
  }

  static Stream<String> uses() {
    return USES.keySet().stream().sorted();
  }

  @ParameterizedTest
  @MethodSource("uses")
  void noCacheKeepsWhatADroppedOperatorCaptured(String use) throws InterruptedException {
    WeakReference<Object> captured = useAndDrop(USES.get(use));
    for (int round = 0; round < 20 && !captured.refersTo(null); round++) {
      NativeMemory.trim();
      Thread.sleep(20);
    }
    assertTrue(captured.refersTo(null));
  }

  private static WeakReference<Object> useAndDrop(Consumer<DoubleBinaryOperator> use) {
    double[] model = new double[1];
    use.accept((x, y) -> x + y + model[0]);
    return new WeakReference<>(model);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDetachedTensorOutlivesAllScopesUntilItIsReleased(boolean sparse) {
    Tensor x;
    try (Scope _ = WORLD.scope();
        Scope _ = WORLD.scope()) {
      Tensor dense = WORLD.ones(FLOAT64, 1024, 1024);
      x = Scope.detach(sparse ? dense.toSparse() : dense);
    }
    Tensor view = x.transpose();
    assertEquals(1 << 20, view.sum().toDouble());
    long before = NativeMemory.liveBytes();
    Scope.release(x);
    Scope.release(x);
    assertTrue(before - NativeMemory.liveBytes() >= 8 << 20);
    for (Tensor freed : List.of(x, view)) {
      assertThrows(IllegalStateException.class, freed::sum);
    }
  }

  @Test
  void anArrayThatOneRankReleasedIsRefusedOnAll() {
    World.run(
        3,
        world -> {
          NdArray array;
          try (Scope scope = world.scope()) {
            array = NdArray.of(new long[] {0, 1});
            if (world.rank() != 1) {
              scope.keep(array);
            }
          }
          NdArray[] coordinates = {array};
          NdArray values = NdArray.of(new double[2]);
          assertThrows(IllegalStateException.class, () -> world.fromLocal(array));
          assertThrows(IllegalStateException.class, () -> world.fromRank(1, array));
          assertThrows(
              IllegalStateException.class,
              () ->
                  Sparse.fromCoordinates(
                      world, new long[] {2}, coordinates, values, Duplicates.SUM));
          assertEquals(1, world.fromRank(0, array).sum().toLong());
        });
  }
}
