package dev.tartan.codegen.elementwise;

import dev.tartan.codegen.elementwise.Formula.Lanes;
import java.math.BigDecimal;

/**
 * Vector formulas for the common transcendental functions: a range reduction and a polynomial, good
 * to about two units in the last place.
 *
 * <p>The Vector API's own EXP and LOG round differently before and after the JIT compiles them, so
 * two ranks could disagree about a replicated value. These use only exactly rounded steps.
 */
final class Series {
  static final BigDecimal PI =
      new BigDecimal("3.141592653589793238462643383279502884197169399375105820974944");
  private static final BigDecimal LN2 =
      new BigDecimal("0.693147180559945309417232121458176568075500134360255254120680");

  /** e^x = scale * (1 + rest), where scale is a power of two. */
  record Exponential(String scale, String rest) {
    String value() {
      return "%s.fma(%s, %s)".formatted(rest, scale, scale);
    }

    String minusOne() {
      return "%s.fma(%s, %s.sub(1))".formatted(rest, scale, scale);
    }
  }

  /** ln x = k ln 2 + rest. */
  private record Logarithm(String k, String rest) {}

  /** The nearest integer k, and a number whose lowest bits hold it. */
  private record Nearest(String k, String shifted) {}

  private Series() {}

  static Lanes exp(Type type) {
    Steps s = new Steps(type);
    return s.result(exp(s, "x"));
  }

  /** Covers arguments that give zero too, which are common: masked scores, far points. */
  static String exp(Steps s, String x) {
    String vanishes = s.let("vanishes", "%s.lt(%s)", x, s.literal(s.wide ? -746 : -104));
    s.requireWithin(s.let("argument", "%s.blend(0, %s)", x, vanishes), largestExponent(s));
    return s.let("exp", "%s.blend(0, %s)", exponential(s, x).value(), vanishes);
  }

  static Lanes expm1(Type type) {
    Steps s = new Steps(type);
    s.requireWithin("x", largestExponent(s));
    return s.result(exponential(s, "x").minusOne() + ".blend(x, x.eq(0))");
  }

  static Lanes sigmoid(Type type) {
    Steps s = new Steps(type);
    String e = exp(s, s.let("negative", "%s", atMost(s, "x.abs()", 50, "x") + ".neg()"));
    return s.result("%s.blend(%s, x.lt(0)).div(%s.add(1))".formatted(s.constant(1), e, e));
  }

  static Lanes tanh(Type type) {
    Steps s = new Steps(type);
    s.require("x.eq(x)");
    String absolute = s.let("absolute", "x.abs()");
    String twice = s.let("twice", "%s.mul(2)", atMost(s, absolute, 20, absolute));
    String e = s.let("e", "%s", exponential(s, twice).minusOne());
    return s.result(s.flipped("%s.div(%s.add(2))".formatted(e, e), s.signOf("x")));
  }

  static Lanes log(Type type) {
    Steps s = new Steps(type);
    Logarithm log = logarithm(s, "x");
    return s.result(joined(s, log.k, log.rest));
  }

  static Lanes log2(Type type) {
    Steps s = new Steps(type);
    Logarithm log = logarithm(s, "x");
    return s.result("%s.fma(%s, %s)".formatted(log.rest, s.constant(1 / LN2.doubleValue()), log.k));
  }

  static Lanes log1p(Type type) {
    Steps s = new Steps(type);
    String sum = s.let("sum", "x.add(1)");
    Logarithm log = logarithm(s, sum);
    String corrected = s.let("corrected", "%s.add(x.sub(%s.sub(1)).div(%s))", log.rest, sum, sum);
    return s.result(joined(s, log.k, corrected) + ".blend(x, x.eq(0))");
  }

  static Lanes sin(Type type) {
    Steps s = new Steps(type);
    s.requireWithin("x", largestAngle(s));
    return s.result(sin(s, "x"));
  }

  static String sin(Steps s, String x) {
    Nearest turns = nearest(s, "%s.mul(%s)".formatted(x, s.literal(1 / Math.PI)));
    return "%s.blend(%s, %s.eq(0))".formatted(sineAfterHalfTurns(s, x, turns.k, turns), x, x);
  }

  static Lanes cos(Type type) {
    Steps s = new Steps(type);
    s.requireWithin("x", largestAngle(s));
    return s.result(cos(s, "x"));
  }

  static String cos(Steps s, String x) {
    Nearest whole =
        nearest(s, "%s.fma(%s, %s)".formatted(x, s.constant(1 / Math.PI), s.constant(0.5)));
    String turns = s.let("turns", "%s.sub(%s)", whole.k, s.literal(0.5));
    return "%s.blend(1, %s.eq(0))".formatted(sineAfterHalfTurns(s, x, turns, whole), x);
  }

  static double largestAngle(Steps s) {
    return s.wide ? 0x1p23 : 0x1p15;
  }

  /** Replaces a value by the bound where {@code tested} exceeds it. */
  static String atMost(Steps s, String value, double bound, String tested) {
    return "%s.blend(%s, %s.compare(GT, %2$s))".formatted(value, s.literal(bound), tested);
  }

  static Exponential exponential(Steps s, String x) {
    Nearest n = nearest(s, "%s.mul(%s)".formatted(x, s.literal(1 / LN2.doubleValue())));
    String r = s.let("r", "%s", plusMultiple(s, x, n.k, LN2.negate(), 2));
    String scale =
        s.let(
            "scale",
            "%s.lanewise(LSHL, %d).add(%s)%s",
            n.shifted + s.asBits,
            s.fractionBits,
            s.bits(1),
            s.asFloats);
    String series = s.polynomial(r, FittedSeries.exponentialTail(s.wide ? 10 : 5));
    return new Exponential(scale, s.let("rest", "%s.fma(%s.mul(%2$s), %2$s)", series, r));
  }

  private static Logarithm logarithm(Steps s, String x) {
    s.requireNormalAndPositive(x);
    // Adding this much moves the exponent's step from 1 to sqrt(1/2), which centres the fraction.
    String centre = s.bits(1) + " - " + s.bits(Math.sqrt(0.5));
    String bits = s.let("bits", "%s", x + s.asBits);
    String biased = s.let("biased", "%s.add(%s).lanewise(LSHR, %d)", bits, centre, s.fractionBits);
    double integers = Math.scalb(1.0, s.fractionBits);
    String bias = s.literal(integers + (s.wide ? 1023 : 127));
    String k = s.let("k", "%s.or(%s)%s.sub(%s)", biased, s.bits(integers), s.asFloats, bias);
    String exponent = "%s.lanewise(LSHL, %d)".formatted(biased, s.fractionBits);
    String f = s.let("f", "%s.sub(%s).add(%s)%s.sub(1)", bits, exponent, s.bits(1), s.asFloats);
    // ln(1 + f) = 2 atanh t, rearranged so that the exact f carries most of the value.
    String t = s.let("t", "%s.div(%1$s.add(2))", f);
    String t2 = s.let("t2", "%s.mul(%1$s)", t);
    String half = s.let("half", "%s.mul(%1$s).mul(%s)", f, s.literal(0.5));
    String terms = s.polynomial(t2, s.wide ? 10 : 4, i -> 2.0 / (2 * i + 3));
    String series = s.let("series", "%s.fma(%s, %s)", terms, t2, half);
    return new Logarithm(k, s.let("rest", "%s.add(%s.fma(%s, %s.neg()))", f, t, series, half));
  }

  private static String joined(Steps s, String k, String rest) {
    double high = s.rounded(LN2.doubleValue());
    double low = LN2.subtract(new BigDecimal(high)).doubleValue();
    return "%s.fma(%s, %1$s.fma(%s, %s))".formatted(k, s.constant(high), s.constant(low), rest);
  }

  /** sin(x - turns pi), negated where {@code parity} is odd. */
  private static String sineAfterHalfTurns(Steps s, String x, String turns, Nearest parity) {
    String r = s.let("r", "%s", plusMultiple(s, x, turns, PI.negate(), 3));
    String r2 = s.let("r2", "%s.mul(%1$s)", r);
    String series =
        s.polynomial(r2, s.wide ? 10 : 6, i -> (i % 2 == 0 ? -1 : 1) / factorial(2 * i + 3));
    return s.flipped(
        "%s.mul(%s).fma(%s, %3$s)".formatted(series, r2, r),
        "%s%s.lanewise(LSHL, %d)".formatted(parity.shifted, s.asBits, s.wide ? 63 : 31));
  }

  private static Nearest nearest(Steps s, String value) {
    String shift = s.literal(Math.scalb(1.5, s.fractionBits));
    String shifted = s.let("shifted", "%s.add(%s)", value, shift);
    return new Nearest(s.let("k", "%s.sub(%s)", shifted, shift), shifted);
  }

  /** start + count * unit, with the unit cut into parts that together carry its extra digits. */
  private static String plusMultiple(
      Steps s, String start, String count, BigDecimal unit, int parts) {
    double part = s.rounded(unit.doubleValue());
    String sum = "%s.fma(%s, %s)".formatted(count, s.constant(part), start);
    return parts == 1
        ? sum
        : plusMultiple(s, sum, count, unit.subtract(new BigDecimal(part)), parts - 1);
  }

  private static double largestExponent(Steps s) {
    return s.wide ? 708 : 87;
  }

  private static double factorial(int n) {
    return n <= 1 ? 1 : n * factorial(n - 1);
  }
}
