package dev.tartan.gradients;

import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Gradients;
import dev.tartan.Linalg;
import dev.tartan.Reductions;
import dev.tartan.Scope;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NativeMemory;
import dev.tartan.array.Semiring;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** What a loss may do, against closed forms. */
class GradientsTest {
  private final Tensor x = World.local().of(new double[] {1, -2, 3});

  private static Tensor gradient(UnaryOperator<Tensor> loss, Tensor at) {
    return Gradients.of(in -> loss.apply(in.getFirst()), List.of(at)).gradients().getFirst();
  }

  private static void assertHolds(Tensor actual, double... expected) {
    assertArrayEquals(expected, actual.toDoubleArray(), 1e-12);
  }

  private static void assertRefused(String cause, UnaryOperator<Tensor> loss, Tensor at) {
    String message =
        assertThrows(IllegalArgumentException.class, () -> gradient(loss, at)).getMessage();
    assertTrue(String.valueOf(message).contains(cause), message);
  }

  @Test
  void oneTensorMayPlaySeveralRoles() {
    List<Tensor> slopes =
        Gradients.of(in -> in.get(0).mul(x).add(in.get(1).mul(5)).sum(), List.of(x, x, x))
            .gradients();
    assertHolds(slopes.get(0), 1, -2, 3);
    assertHolds(slopes.get(1), 5, 5, 5);
    assertHolds(slopes.get(2), 0, 0, 0);
    assertHolds(gradient(v -> v, x.sum()), 1);
  }

  @Test
  void anInnerGradientTakesOuterInputsForConstants() {
    assertHolds(gradient(v -> v.mul(gradient(u -> u.add(v).sum(), v)).sum(), x), 1, 1, 1);
    assertHolds(gradient(v -> gradient(u -> u.mul(v).mul(v).sum(), v).sum(), x), 2, -4, 6);
    UnaryOperator<Tensor> first = v -> gradient(u -> Elementwise.pow(u, 4).sum(), v).sum();
    assertHolds(gradient(v -> gradient(first, v).sum(), x), 24, -48, 72);
  }

  @Test
  void stopHoldsAtEveryDepth() {
    UnaryOperator<Tensor> loss = v -> v.mul(Gradients.stop(v)).sum();
    assertHolds(gradient(loss, x), 1, -2, 3);
    assertHolds(gradient(v -> gradient(loss, v).sum(), x), 0, 0, 0);
    assertHolds(
        gradient(v -> v.mul(Elementwise.map(Gradients.stop(v), Math::abs)).sum(), x), 1, 2, 3);
  }

  @Test
  void aLossMayReadBranchOpenScopesAndLeak() {
    List<Tensor> leaked = new ArrayList<>();
    Tensor slope =
        gradient(
            v -> {
              Tensor y = v;
              while (y.max().toDouble() < 10) {
                try (Scope scope = v.world().scope()) {
                  y = scope.keep(y.mul(4).div(2));
                }
              }
              leaked.add(Reductions.softmax(y.mul(0)));
              return y.mul(leaked.getFirst()).sum().mul(3);
            },
            x);
    assertHolds(slope, 4, 4, 4);
    assertHolds(leaked.getFirst().mul(3), 1, 1, 1);
  }

  @Test
  void typesAndTies() {
    Tensor single = gradient(v -> v.astype(FLOAT64).mul(x).sum(), x.astype(FLOAT32));
    assertEquals(FLOAT32, single.dtype());
    assertHolds(single, 1, -2, 3);
    assertEquals(FLOAT32, gradient(v -> Reductions.std(v), x.astype(FLOAT32)).dtype());
    assertHolds(gradient(v -> v.astype(FLOAT32).mean().mul(3), x), 1, 1, 1);
    assertHolds(gradient(v -> v.max(), x.mul(0)).mul(3), 1, 1, 1);
    assertHolds(gradient(v -> Linalg.norm(v), x.mul(0)), 0, 0, 0);
    Tensor ofSparse = gradient(v -> v.mul(x).sum(), x.sub(1).toSparse());
    assertFalse(ofSparse.isSparse());
    assertHolds(ofSparse, 1, -2, 3);
  }

  @Test
  void refusalsNameTheirCauseOnAllRanks() {
    World.run(
        3,
        world -> {
          Tensor a = world.split(0).ones(FLOAT64, 4, 4);
          assertRefused("map", v -> Elementwise.map(v, Math::sin).sum(), a);
          assertRefused(
              "min-plus",
              v -> Einsum.of("ij,jk", v, v).over(Semiring.MIN_PLUS).evaluate().sum(),
              a);
          assertRefused(
              "local followed by fromRank",
              v -> world.fromRank(0, world.rank() == 0 ? v.local() : null).sum(),
              a);
          assertRefused("float64(4, 4)", v -> v, a);
          assertRefused("input 0 is int64", v -> v.mean(), world.arange(3));
          Tensor unused =
              gradient(v -> List.of(Elementwise.map(v, Math::sin), v.sum()).getLast(), a);
          assertEquals(16, unused.sum().toDouble());
        });
  }

  @Test
  void anotherThreadCannotComputeUnseen() {
    CompletionException failure =
        assertThrows(
            CompletionException.class,
            () -> gradient(v -> CompletableFuture.supplyAsync(() -> v.sum()).join(), x));
    assertInstanceOf(IllegalStateException.class, failure.getCause());
  }

  @Test
  void aLocalInputMayMeetADistributedTensor() {
    World.run(
        3,
        world -> {
          Tensor rows = world.split(0).arange(12).reshape(4, 3);
          assertHolds(gradient(v -> rows.mul(v).sum(), x), 18, 22, 26);
        });
  }

  /** A dense tensor of the mask's shape would take 80 GB. */
  @Test
  void aMaskedProductStaysSparse() {
    long side = 100_000;
    World world = World.local();
    Tensor seen =
        Sparse.fromCoordinates(
            world, new long[] {side, side}, new long[][] {{0, 7}, {5, 9}}, new double[] {4, 6});
    Tensor slope =
        gradient(
            v ->
                Elementwise.square(Einsum.of("ik,jk->ij", v, v).mask(seen).evaluate().sub(seen))
                    .sum(),
            world.ones(FLOAT64, side, 1));
    assertHolds(slope.get(":10"), -6, 0, 0, 0, 0, -6, 0, -10, 0, -10);
  }

  @Test
  void theBackwardPassHoldsOnlyAFewSlopes() {
    long bytes = 1 << 20;
    Tensor large = World.local().ones(FLOAT64, bytes / Double.BYTES);
    long[] afterForward = new long[1];
    try (Scope _ = World.local().scope()) {
      Tensor _ =
          gradient(
              v -> {
                Tensor y = v;
                for (int i = 0; i < 20; i++) {
                  y = Elementwise.tanh(y);
                }
                afterForward[0] = NativeMemory.liveBytes();
                NativeMemory.resetPeak();
                return y.sum();
              },
              large);
      assertTrue(NativeMemory.peakBytes() - afterForward[0] < 6 * bytes);
      assertTrue(NativeMemory.liveBytes() - afterForward[0] < 2 * bytes);
    }
  }
}
