package dev.tartan;

import static dev.tartan.Comparisons.allClose;
import static dev.tartan.Comparisons.assertClose;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.UINT8;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ComparisonsTest {
  private static final World LOCAL = World.local();

  private static boolean close(double actual, double expected) {
    return allClose(LOCAL.scalar(actual), LOCAL.scalar(expected), 0.1, 1);
  }

  @Test
  void theToleranceFollowsTheExpectedValue() {
    assertTrue(close(89, 100));
    assertFalse(close(100, 89));
    assertTrue(close(POSITIVE_INFINITY, POSITIVE_INFINITY));
    assertFalse(close(NEGATIVE_INFINITY, POSITIVE_INFINITY));
    assertFalse(close(1, POSITIVE_INFINITY));
    assertFalse(close(NaN, NaN));
    assertTrue(allClose(LOCAL.full(UINT8, 1, 3), LOCAL.full(UINT8, 2, 1), 0, 1));
    assertThrows(IllegalArgumentException.class, () -> allClose(LOCAL.eye(2), LOCAL.eye(2), -1, 0));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void theAssertionNamesTheWorstElement(int ranks) {
    World.run(
        ranks,
        world -> {
          Tensor expected =
              Indexing.with(world.split(0).zeros(FLOAT64, 3, 4), Index.of("0, 0"), NaN);
          Tensor actual =
              Indexing.with(Indexing.with(expected, Index.of("0, 1"), 2.0), Index.of("2, 3"), -5.0);
          assertClose(expected.resplit(1), expected);
          for (Tensor each : List.of(actual, actual.resplit(1), actual.toSparse())) {
            assertEquals(
                "2 of 12 elements differ by more than 0.5 + 0.0 * |expected|; the worst, at [2, 3], is -5.0, expected 0.0",
                assertThrows(AssertionError.class, () -> assertClose(each, expected, 0, 0.5))
                    .getMessage());
          }
          assertThrows(
              AssertionError.class, () -> assertClose(expected.get("1:2"), expected.get("1:")));

          Tensor tiled = Tiled.of(4, 4).symmetric(0, 1).zeros(world, FLOAT64);
          assertClose(tiled, tiled.toDense());
          assertEquals(
              "16 of 16 elements differ by more than 0.5 + 0.0 * |expected|; the worst, at [0, 0], is 0.0, expected 1.0",
              assertThrows(AssertionError.class, () -> assertClose(tiled, tiled.add(1), 0, 0.5))
                  .getMessage());
        });
  }
}
