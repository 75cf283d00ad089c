package dev.tartan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Products and views that were seen before take short paths, here on other data and strides. */
class ShortPathsTest {
  private static final int N = 6;

  /** Matrices of one distribution whose element (i, j) is {@code 10 i + j + shift}. */
  private static List<Tensor> alike(TensorFactory factory, int shift) {
    Tensor plain = factory.fromFunction(at -> 10.0 * at[0] + at[1] + shift, N, N);
    Tensor across = factory.fromFunction(at -> 10.0 * at[1] + at[0] + shift, N, N).transpose();
    Tensor window =
        factory.fromFunction(at -> 10.0 * at[0] + at[1] - 2 + shift, N, N + 2).get(":, 2:");
    Tensor early = factory.fromFunction(at -> 10.0 * at[0] + at[1] + shift, N, N + 2).get(":, :-2");
    return List.of(plain, across, window, early);
  }

  private static void check(
      World world,
      UnaryOperator<Tensor> operation,
      ToDoubleFunction<long[]> unshifted,
      long... shape) {
    double[] expected = World.local().fromFunction(unshifted, shape).toDoubleArray();
    for (TensorFactory factory : List.of(world.replicated(), world.split(0))) {
      for (int shift = 0; shift < 3; shift++) {
        for (Tensor x : alike(factory, shift)) {
          Tensor result = operation.apply(x);
          assertArrayEquals(shape, result.shape());
          assertArrayEquals(expected, result.sub(shift).toDoubleArray());
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 7})
  void viewsAndProductsFollowTheirOperands(int ranks) {
    World.run(
        ranks,
        world -> {
          check(world, x -> x.get("1:5:2, ::-1"), at -> 10.0 * (1 + 2 * at[0]) + 5 - at[1], 2, N);
          check(world, x -> x.get("2:6:2, ::-1"), at -> 10.0 * (2 + 2 * at[0]) + 5 - at[1], 2, N);
          check(world, x -> x.get("None, 3"), at -> 30.0 + at[1], 1, N);
          check(world, x -> x.transpose(), at -> 10.0 * at[1] + at[0], N, N);
          check(world, x -> x.reshape(N, 2, 3), at -> 10.0 * at[0] + 3 * at[1] + at[2], N, 2, 3);
          check(world, x -> x.reshape(3, 2, N), at -> 20.0 * at[0] + 10 * at[1] + at[2], 3, 2, N);
          Tensor flip = world.replicated().fromFunction(at -> at[0] + at[1] == N - 1 ? 1 : 0, N, N);
          check(world, x -> x.matmul(flip), at -> 10.0 * at[0] + 5 - at[1], N, N);
          check(world, flip::matmul, at -> 10.0 * (5 - at[0]) + at[1], N, N);
          check(
              world,
              x -> Einsum.of("ik,kj->ji", x, flip).evaluate(),
              at -> 10.0 * at[1] + 5 - at[0],
              N,
              N);
        });
  }

  @Test
  void aReleasedOperandIsStillRefused() {
    World world = World.local();
    Tensor gone;
    Tensor live = world.eye(N);
    try (Scope _ = world.scope()) {
      gone = world.eye(N);
      assertEquals(N, gone.matmul(live).matmul(gone).transpose().sum().toDouble());
      assertEquals(N, gone.transpose().sum().toDouble());
    }
    assertThrows(IllegalStateException.class, () -> gone.matmul(live));
    assertThrows(IllegalStateException.class, () -> live.matmul(gone));
    assertThrows(IllegalStateException.class, gone::transpose);
  }
}
