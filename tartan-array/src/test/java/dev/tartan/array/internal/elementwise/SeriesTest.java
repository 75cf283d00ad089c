package dev.tartan.array.internal.elementwise;

import static java.util.Map.entry;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares the functions that Tartan approximates itself with the JDK's, and with exact sums. */
class SeriesTest {
  private static final double ULPS = 3;
  private static final int N = 4000;

  private static final Map<Op, DoubleBinaryOperator> ORACLES =
      Map.ofEntries(
          entry(Op.EXP, (x, _) -> StrictMath.exp(x)),
          entry(Op.EXPM1, (x, _) -> StrictMath.expm1(x)),
          entry(Op.LOG, (x, _) -> StrictMath.log(x)),
          entry(Op.LOG1P, (x, _) -> StrictMath.log1p(x)),
          entry(Op.LOG2, (x, _) -> StrictMath.log(x) / StrictMath.log(2)),
          entry(Op.SIN, (x, _) -> StrictMath.sin(x)),
          entry(Op.COS, (x, _) -> StrictMath.cos(x)),
          entry(Op.TANH, (x, _) -> StrictMath.tanh(x)),
          entry(Op.SIGMOID, (x, _) -> x < -40 ? StrictMath.exp(x) : 1 / (1 + StrictMath.exp(-x))),
          entry(Op.ERF, (x, _) -> erf(x)),
          entry(Op.ATAN2, StrictMath::atan2),
          entry(Op.HYPOT, StrictMath::hypot));

  private final Random random = new Random(1);

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void holdOverTheirRange(DType dtype) {
    Strided x = arguments(dtype);
    Strided y = arguments(dtype).slice(0, N - 1, -N - 1, -1);
    y.slice(0, 0, 300).copyFrom(RandomArrays.anyValues(random, dtype, 300));
    ORACLES.forEach(
        (op, oracle) ->
            assertClose(
                op, oracle, x, y, op.arity() == 1 ? Ufunc.apply(op, x) : Ufunc.apply(op, x, y)));
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void powersDoNotDependOnTheirNeighbours(DType dtype) {
    Strided x = arguments(dtype);
    Strided y = Strided.empty(dtype, N);
    for (int i = 0; i < N; ) {
      double exponent = random.nextInt(-6, 11) / 2.0;
      for (int end = Math.min(N, i + 1 + random.nextInt(2) * random.nextInt(40)); i < end; i++) {
        y.setDouble(exponent, i);
      }
    }
    Strided powers = Ufunc.apply(Op.POW, x, y);
    assertClose(Op.POW, StrictMath::pow, x, y, powers);
    for (int i = 0; i < N; i += 7) {
      Strided alone = Ufunc.apply(Op.POW, x.select(0, i), y.select(0, i));
      assertEquals(alone.getDouble(), powers.getDouble(i));
    }
  }

  private Strided arguments(DType dtype) {
    Strided x = RandomArrays.anyValues(random, dtype, N);
    for (int i = 800; i < N; i++) {
      double spread = Math.scalb(random.nextDouble(-1, 1), random.nextInt(-30, 26));
      double nearZeroOfSine = random.nextInt(20_000) * Math.PI / 2;
      double[] choices = {nearZeroOfSine, 1 + spread, spread, random.nextDouble(-7, 7)};
      x.setDouble(choices[random.nextInt(choices.length)], i);
    }
    return x;
  }

  private static void assertClose(
      Op op, DoubleBinaryOperator oracle, Strided x, Strided y, Strided actual) {
    boolean single = x.dtype() == DType.FLOAT32;
    for (int i = 0; i < N; i++) {
      double exact = oracle.applyAsDouble(x.getDouble(i), y.getDouble(i));
      double wanted = single ? (float) exact : exact;
      double ulp = single ? Math.ulp((float) wanted) : Math.ulp(wanted);
      String what = op + " of " + x.getDouble(i) + ", " + y.getDouble(i);
      if (wanted == 0 || !Double.isFinite(wanted)) {
        assertEquals(wanted, actual.getDouble(i), what);
      } else {
        assertEquals(wanted, actual.getDouble(i), ULPS * ulp, what);
      }
    }
  }

  /** Sums the Taylor series with many digits. */
  private static double erf(double x) {
    if (!(Math.abs(x) < 6.5) || x == 0) {
      return Math.signum(x);
    }
    MathContext digits = new MathContext(45);
    BigDecimal term = new BigDecimal(x, digits);
    BigDecimal factor = term.multiply(term, digits).negate();
    BigDecimal sum = term;
    for (int n = 1; Math.abs(term.doubleValue() / x) > 1e-22; n++) {
      term = term.multiply(factor).divide(BigDecimal.valueOf(n), digits);
      sum = sum.add(term.divide(BigDecimal.valueOf(2L * n + 1), digits), digits);
    }
    return sum.multiply(new BigDecimal("1.12837916709551257389615890312")).doubleValue();
  }
}
