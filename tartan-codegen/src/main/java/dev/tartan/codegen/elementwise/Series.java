package dev.tartan.codegen.elementwise;

import dev.tartan.codegen.elementwise.Formula.Lanes;
import java.math.BigDecimal;
import java.util.function.IntToDoubleFunction;

/**
 * Vector formulas for the common transcendental functions: a range reduction and a Taylor series,
 * good to about two units in the last place.
 *
 * <p>The Vector API's own EXP and LOG round differently before and after the JIT compiles them, so
 * two ranks could disagree about a replicated value. These use only exactly rounded steps.
 */
final class Series {
  private static final BigDecimal LN2 =
      new BigDecimal("0.693147180559945309417232121458176568075500134360255254120680");
  private static final BigDecimal PI =
      new BigDecimal("3.141592653589793238462643383279502884197169399375105820974944");

  private final Type type;
  private final boolean wide;
  private final int fractionBits;
  private final String asBits;
  private final String asFloats;
  private final StringBuilder steps = new StringBuilder();

  private Series(Type type) {
    this.type = type;
    wide = type == Type.FLOAT64;
    fractionBits = wide ? 52 : 23;
    asBits = wide ? ".reinterpretAsLongs()" : ".reinterpretAsInts()";
    asFloats = wide ? ".reinterpretAsDoubles()" : ".reinterpretAsFloats()";
  }

  static Lanes exp(Type type) {
    Series s = new Series(type);
    s.splitExponential("x");
    return s.within(s.largestExponent(), "rest.fma(scale, scale)");
  }

  static Lanes expm1(Type type) {
    Series s = new Series(type);
    s.splitExponential("x");
    return s.within(s.largestExponent(), "rest.fma(scale, scale.sub(1)).blend(x, x.eq(0))");
  }

  static Lanes tanh(Type type) {
    Series s = new Series(type);
    s.let("twice", "x.abs().min(20).mul(2)");
    s.splitExponential("twice");
    s.let("e", "rest.fma(scale, scale.sub(1))");
    s.let("size", "e.div(e.add(2))");
    return s.lanes("size.blend(size.neg(), x.lt(0)).blend(x, x.eq(0))", "x.eq(x)");
  }

  static Lanes log(Type type) {
    Series s = new Series(type);
    s.splitLogarithm("x");
    return s.lanes(s.joinLogarithm("rest"), s.normalAndPositive("x"));
  }

  static Lanes log2(Type type) {
    Series s = new Series(type);
    s.splitLogarithm("x");
    String value = "rest.fma(%s, k)".formatted(s.constant(1 / LN2.doubleValue()));
    return s.lanes(value, s.normalAndPositive("x"));
  }

  static Lanes log1p(Type type) {
    Series s = new Series(type);
    s.let("sum", "x.add(1)");
    s.splitLogarithm("sum");
    s.let("corrected", "rest.add(x.sub(sum.sub(1)).div(sum))");
    String value = s.joinLogarithm("corrected") + ".blend(x, x.eq(0))";
    return s.lanes(value, s.normalAndPositive("x.add(1)"));
  }

  static Lanes sin(Type type) {
    Series s = new Series(type);
    s.roundToInteger("x.mul(%s)".formatted(s.literal(1 / Math.PI)));
    return s.within(s.largestAngle(), s.sineAfterHalfTurns("k") + ".blend(x, x.eq(0))");
  }

  static Lanes cos(Type type) {
    Series s = new Series(type);
    s.roundToInteger("x.fma(%s, %s)".formatted(s.constant(1 / Math.PI), s.constant(0.5)));
    s.let("turns", "k.sub(%s)".formatted(s.literal(0.5)));
    return s.within(s.largestAngle(), s.sineAfterHalfTurns("turns") + ".blend(1, x.eq(0))");
  }

  /** Defines scale and rest, with e^argument = scale * (1 + rest) and scale a power of two. */
  private void splitExponential(String argument) {
    roundToInteger("%s.mul(%s)".formatted(argument, literal(1 / LN2.doubleValue())));
    let("r", plusMultiple(argument, "k", LN2.negate(), 2));
    let(
        "scale",
        "shifted%s.lanewise(LSHL, %d).add(%s)%s"
            .formatted(asBits, fractionBits, bits(1), asFloats));
    let("rest", polynomial("r", wide ? 12 : 6, i -> 1 / factorial(i + 2)) + ".fma(r.mul(r), r)");
  }

  /** Defines k and rest, with ln argument = k ln 2 + rest. */
  private void splitLogarithm(String argument) {
    // Adding this much moves the exponent's step from 1 to sqrt(1/2), which centres the fraction.
    String centre = bits(1) + " - " + bits(Math.sqrt(0.5));
    let(
        "biased",
        "%s%s.add(%s).lanewise(LSHR, %d)".formatted(argument, asBits, centre, fractionBits));
    double integers = Math.scalb(1.0, fractionBits);
    let(
        "k",
        "biased.or(%s)%s.sub(%s)"
            .formatted(bits(integers), asFloats, literal(integers + (wide ? 1023 : 127))));
    let(
        "f",
        "%s%s.sub(biased.lanewise(LSHL, %d)).add(%s)%s.sub(1)"
            .formatted(argument, asBits, fractionBits, bits(1), asFloats));
    // ln(1 + f) = 2 atanh s, rearranged so that the exact f carries most of the value.
    let("s", "f.div(f.add(2))");
    let("s2", "s.mul(s)");
    let("half", "f.mul(f).mul(%s)".formatted(literal(0.5)));
    let("series", polynomial("s2", wide ? 10 : 4, i -> 2.0 / (2 * i + 3)) + ".fma(s2, half)");
    let("rest", "f.add(s.fma(series, half.neg()))");
  }

  private String joinLogarithm(String rest) {
    double high = rounded(LN2.doubleValue());
    double low = LN2.subtract(new BigDecimal(high)).doubleValue();
    return "k.fma(%s, k.fma(%s, %s))".formatted(constant(high), constant(low), rest);
  }

  /** (-1)^k sin(x - turns pi). */
  private String sineAfterHalfTurns(String turns) {
    let("r", plusMultiple("x", turns, PI.negate(), 3));
    let("r2", "r.mul(r)");
    String series =
        polynomial("r2", wide ? 10 : 6, i -> (i % 2 == 0 ? -1 : 1) / factorial(2 * i + 3));
    let("sine", series + ".mul(r2).fma(r, r)");
    return "sine%s.lanewise(XOR, shifted%s.lanewise(LSHL, %d))%s"
        .formatted(asBits, asBits, type.bytes * 8 - 1, asFloats);
  }

  /** Defines k, the nearest integer, and shifted, whose lowest bits hold k. */
  private void roundToInteger(String value) {
    String shift = literal(Math.scalb(1.5, fractionBits));
    let("shifted", "%s.add(%s)".formatted(value, shift));
    let("k", "shifted.sub(%s)".formatted(shift));
  }

  /** start + count * unit, with the unit cut into parts that together carry its extra digits. */
  private String plusMultiple(String start, String count, BigDecimal unit, int parts) {
    double part = rounded(unit.doubleValue());
    String sum = "%s.fma(%s, %s)".formatted(count, constant(part), start);
    return parts == 1
        ? sum
        : plusMultiple(sum, count, unit.subtract(new BigDecimal(part)), parts - 1);
  }

  private String polynomial(String variable, int terms, IntToDoubleFunction coefficient) {
    StringBuilder horner = new StringBuilder(constant(coefficient.applyAsDouble(terms - 1)));
    for (int i = terms - 2; i >= 0; i--) {
      horner.append(".fma(%s, %s)".formatted(variable, constant(coefficient.applyAsDouble(i))));
    }
    return horner.toString();
  }

  private double largestExponent() {
    return wide ? 708 : 87;
  }

  private double largestAngle() {
    return wide ? 0x1p23 : 0x1p15;
  }

  private String normalAndPositive(String value) {
    return "%s.compare(GE, %s).and(%s.lt(Float.POSITIVE_INFINITY))"
        .formatted(value, literal(wide ? Double.MIN_NORMAL : Float.MIN_NORMAL), value);
  }

  private Lanes within(double bound, String value) {
    return lanes(value, "x.abs().lt(%s)".formatted(literal(bound)));
  }

  private Lanes lanes(String value, String inside) {
    return new Lanes(steps.toString(), value, inside);
  }

  private void let(String name, String value) {
    steps.append("var %s = %s;\n      ".formatted(name, value));
  }

  private String constant(double value) {
    return "%s.broadcast(SPECIES, %s)".formatted(type.vectorClass(), literal(value));
  }

  private String literal(double value) {
    return wide ? Double.toHexString(value) : Float.toHexString((float) value) + "f";
  }

  private String bits(double value) {
    return wide ? Double.doubleToLongBits(value) + "L" : "" + Float.floatToIntBits((float) value);
  }

  private double rounded(double value) {
    return wide ? value : (float) value;
  }

  private static double factorial(int n) {
    return n <= 1 ? 1 : n * factorial(n - 1);
  }
}
