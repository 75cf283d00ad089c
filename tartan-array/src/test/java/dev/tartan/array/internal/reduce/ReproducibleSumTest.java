package dev.tartan.array.internal.reduce;

import static java.lang.Double.MAX_VALUE;
import static java.lang.Double.MIN_VALUE;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Expression;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReproducibleSumTest {
  @Test
  void valuesWithinTheKeptBitsSumToTheNearestDouble() {
    Random random = new Random(5);
    for (int exponent = -1080; exponent < 1015; exponent += 19) {
      double[] values = values(random, random.nextInt(1, 100), exponent - 20, exponent);
      BigDecimal exact =
          Arrays.stream(values).mapToObj(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
      assertEquals(exact.doubleValue(), sum(values), "at 2^" + exponent);
    }
  }

  @Test
  void noOrderChangesABitEvenWhenSmallValuesAreDropped() {
    Random random = new Random(6);
    for (int round = 0; round < 40; round++) {
      int top = round == 0 ? 1023 : random.nextInt(-900, 1020);
      double[] values = values(random, round % 10 == 1 ? 150_000 : 300, top - 160, top);
      // The large values cancel, which leaves the rounding of the small ones in view.
      for (int i = 0; i + 1 < values.length; i += 2) {
        double larger = Math.max(Math.abs(values[i]), Math.abs(values[i + 1]));
        if (Math.getExponent(larger) > top - 70) {
          values[i] = larger;
          values[i + 1] = -larger;
        }
      }
      double expected = sum(values);
      assertEquals(expected, sum(Arrays.stream(values).sorted().toArray()));
      double[] ascending =
          Arrays.stream(values)
              .boxed()
              .sorted((x, y) -> Double.compare(Math.abs(x), Math.abs(y)))
              .mapToDouble(x -> x)
              .toArray();
      assertEquals(expected, sum(ascending));
    }
  }

  @Test
  void edgesOfTheRange() {
    assertEquals(0.0, sum());
    assertEquals(0.0, sum(-0.0, -0.0));
    assertEquals(3 * MIN_VALUE, sum(MIN_VALUE, 2 * MIN_VALUE));
    assertEquals(MAX_VALUE, sum(MAX_VALUE, MAX_VALUE, -MAX_VALUE));
    assertEquals(NEGATIVE_INFINITY, sum(-MAX_VALUE, -MAX_VALUE));
    assertEquals(POSITIVE_INFINITY, sum(1, POSITIVE_INFINITY, -MAX_VALUE));
    assertEquals(NEGATIVE_INFINITY, sum(1, NEGATIVE_INFINITY));
    assertEquals(NaN, sum(POSITIVE_INFINITY, 1, NEGATIVE_INFINITY));
    assertEquals(NaN, sum(1, 2, 3, 4, 5, 6, 7, NaN, 9));
    assertEquals(Math.nextUp(1.0), sum(1, 0x1p-53, 0x1p-75));
  }

  private static double[] values(Random random, int n, int lowest, int highest) {
    return random
        .doubles(n, -2, 2)
        .map(x -> Math.scalb(Math.copySign(1, x) + x / 2, random.nextInt(lowest, highest + 1)))
        .toArray();
  }

  private static double sum(double... values) {
    Expression terms = Expression.of(Strided.of(NdArray.of(values)), DType.FLOAT64);
    return ReproducibleSum.sum(terms, DType.FLOAT64, new int[] {0}, Peers.none(values.length))
        .getDouble(0);
  }
}
