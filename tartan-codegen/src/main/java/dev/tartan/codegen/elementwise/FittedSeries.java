package dev.tartan.codegen.elementwise;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.TWO;

import dev.tartan.codegen.elementwise.Formula.Lanes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.function.UnaryOperator;

/**
 * Vector formulas for functions whose Taylor series converge too slowly. Their polynomials
 * interpolate exact values at Chebyshev's nodes, and are good to about two units in the last place.
 */
final class FittedSeries {
  private static final MathContext DIGITS = new MathContext(60);
  private static final BigDecimal NEGLIGIBLE = ONE.movePointLeft(40);
  private static final BigDecimal TWO_OVER_ROOT_PI = TWO.divide(Series.PI.sqrt(DIGITS), DIGITS);

  /** The point about which erf's tail is expanded. */
  private static final double CENTRE = 2.5;

  private FittedSeries() {}

  /** The angle of the point whose ordinate is x and whose abscissa is y. */
  static Lanes atan2(Type type) {
    Steps s = new Steps(type);
    String up = s.let("up", "x.abs()");
    String along = s.let("along", "y.abs()");
    String steep = s.let("steep", "%s.lt(%s)", along, up);
    String small = s.let("small", "%s.blend(%s, %s)", up, along, steep);
    String large = s.let("large", "%s.blend(%s, %s)", along, up, steep);
    String sum = s.let("sum", "%s.add(%s)", small, large);
    s.requireNormalAndPositive(sum);
    // Past tan(pi/8) the angle is measured from the diagonal.
    double tangent = Math.sqrt(2) - 1;
    String past = s.let("past", "%s.mul(%s).lt(%s)", large, s.literal(tangent), small);
    String t =
        s.let("t", "%s.blend(%1$s.sub(%s), %s).div(%2$s.blend(%s, %3$s))", small, large, past, sum);
    String t2 = s.let("t2", "%s.mul(%1$s)", t);
    double[] terms = fit(FittedSeries::arctangentTail, 0, tangent * tangent, s.wide ? 12 : 5);
    String rest = s.let("rest", "%s.mul(%s).fma(%s, %3$s)", s.polynomial(t2, terms), t2, t);
    String octant = s.let("octant", "%s.blend(%s, %s)", rest, plusPi(s, rest, 0.25), past);
    String quadrant =
        s.let("quadrant", "%s.blend(%s, %s)", octant, plusPi(s, octant + ".neg()", 0.5), steep);
    String half = "%s.blend(%s, y.lt(0))".formatted(quadrant, plusPi(s, quadrant + ".neg()", 1));
    return s.result(s.flipped(half, s.signOf("x")));
  }

  static Lanes erf(Type type) {
    Steps s = new Steps(type);
    double saturated = s.wide ? 6 : 4;
    String absolute = s.let("absolute", "x.abs()");
    String a = s.let("a", "%s", Series.atMost(s, absolute, saturated, absolute));
    String a2 = s.let("a2", "%s.mul(%1$s)", a);
    double[] head = fit(FittedSeries::erfExcess, 0, 1, s.wide ? 13 : 7);
    String near = s.let("near", "%s.fma(%s, %2$s)", s.polynomial(a2, head), a);
    String u = s.let("u", "%s.sub(%s).div(%1$s.add(%2$s))", a, s.literal(CENTRE));
    double[] tail = fit(FittedSeries::scaledErfc, mapped(1), mapped(saturated), s.wide ? 17 : 7);
    String bell = Series.exponential(s, s.let("exponent", "%s.neg()", a2)).value();
    String far = "%s.neg().fma(%s, %s)".formatted(bell, s.polynomial(u, tail), s.constant(1));
    return s.result(s.flipped("%s.blend(%s, %s.lt(1))".formatted(far, near, a), s.signOf("x")));
  }

  /**
   * The coefficients of (exp r - 1 - r) / r^2 within half of ln 2 of zero. Taylor's series would
   * need up to two more.
   */
  static double[] exponentialTail(int terms) {
    double reach = StrictMath.log(2) / 2;
    return fit(r -> sum(r, _ -> 1, n -> n + 2L).divide(TWO), -reach, reach, terms);
  }

  private static String plusPi(Steps s, String value, double multiple) {
    double high = s.rounded(Math.PI);
    double low = Series.PI.subtract(new BigDecimal(high)).doubleValue();
    return "%s.add(%s).add(%s)"
        .formatted(value, s.literal(multiple * low), s.literal(multiple * high));
  }

  private static double mapped(double x) {
    return (x - CENTRE) / (x + CENTRE);
  }

  /** (atan t - t) / t^3, given t^2. */
  private static BigDecimal arctangentTail(BigDecimal square) {
    return sum(square.negate(), n -> 2L * n + 1, n -> 2L * n + 3)
        .divide(BigDecimal.valueOf(-3), DIGITS);
  }

  /** erf(x) / x - 1, given x^2. */
  private static BigDecimal erfExcess(BigDecimal square) {
    return sum(square.negate(), n -> 2L * n - 1, n -> n * (2L * n + 1))
        .multiply(TWO_OVER_ROOT_PI, DIGITS)
        .subtract(ONE);
  }

  /** exp(x^2) erfc(x), given {@link #mapped} x. */
  private static BigDecimal scaledErfc(BigDecimal u) {
    BigDecimal x = new BigDecimal(CENTRE).multiply(ONE.add(u)).divide(ONE.subtract(u), DIGITS);
    BigDecimal square = x.multiply(x, DIGITS);
    BigDecimal scaledErf = sum(square, _ -> 2, n -> 2L * n + 1).multiply(x, DIGITS);
    return sum(square, _ -> 1, n -> n).subtract(scaledErf.multiply(TWO_OVER_ROOT_PI, DIGITS));
  }

  /** The series that starts with 1, and whose term n is the one before times x above / below. */
  private static BigDecimal sum(BigDecimal x, IntToLongFunction above, IntToLongFunction below) {
    BigDecimal sum = ONE;
    BigDecimal term = ONE;
    for (int n = 1; term.abs().compareTo(NEGLIGIBLE) > 0; n++) {
      term =
          term.multiply(x)
              .multiply(BigDecimal.valueOf(above.applyAsLong(n)))
              .divide(BigDecimal.valueOf(below.applyAsLong(n)), DIGITS);
      sum = sum.add(term, DIGITS);
    }
    return sum;
  }

  /** Returns the coefficients of the interpolating polynomial, the constant first. */
  private static double[] fit(UnaryOperator<BigDecimal> f, double from, double to, int terms) {
    BigDecimal[] nodes = new BigDecimal[terms];
    BigDecimal[] c = new BigDecimal[terms];
    for (int i = 0; i < terms; i++) {
      double unit = StrictMath.cos(Math.PI * (i + 0.5) / terms);
      nodes[i] = BigDecimal.valueOf((from + to) / 2 + (to - from) / 2 * unit);
      c[i] = f.apply(nodes[i]);
    }
    // Newton's divided differences, and then his form multiplied out.
    for (int order = 1; order < terms; order++) {
      for (int i = terms - 1; i >= order; i--) {
        c[i] = c[i].subtract(c[i - 1]).divide(nodes[i].subtract(nodes[i - order]), DIGITS);
      }
    }
    for (int node = terms - 2; node >= 0; node--) {
      for (int i = node; i < terms - 1; i++) {
        c[i] = c[i].subtract(nodes[node].multiply(c[i + 1]), DIGITS);
      }
    }
    return Arrays.stream(c).mapToDouble(BigDecimal::doubleValue).toArray();
  }
}
