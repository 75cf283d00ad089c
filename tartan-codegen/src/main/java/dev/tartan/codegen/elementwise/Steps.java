package dev.tartan.codegen.elementwise;

import dev.tartan.codegen.elementwise.Formula.Lanes;
import dev.tartan.codegen.elementwise.Formula.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/** Collects the steps of a formula on vectors of floats or doubles. */
@SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
final class Steps {
  final boolean wide;
  final int fractionBits;
  final String asBits;
  final String asFloats;

  private final Type type;
  private final List<Variable> variables = new ArrayList<>();
  private final List<String> conditions = new ArrayList<>();

  Steps(Type type) {
    this.type = type.realPart();
    wide = this.type == Type.FLOAT64;
    fractionBits = wide ? 52 : 23;
    asBits = wide ? ".reinterpretAsLongs()" : ".reinterpretAsInts()";
    asFloats = wide ? ".reinterpretAsDoubles()" : ".reinterpretAsFloats()";
  }

  /** Defines a variable, and returns its name, which no other has. */
  String let(String name, String format, Object... arguments) {
    variables.add(new Variable(name + "_" + variables.size(), format.formatted(arguments)));
    return variables.getLast().name();
  }

  /** Restricts the formula to the lanes of a mask. */
  void require(String format, Object... arguments) {
    conditions.add(format.formatted(arguments));
  }

  void requireWithin(String value, double bound) {
    require("%s.abs().lt(%s)", value, literal(bound));
  }

  void requireNormalAndPositive(String value) {
    require("%s.compare(GE, %s)", value, literal(wide ? Double.MIN_NORMAL : Float.MIN_NORMAL));
    require("%s.lt(Float.POSITIVE_INFINITY)", value);
  }

  Lanes result(String... values) {
    String inside = conditions.stream().reduce((a, b) -> a + ".and(" + b + ")").orElse("");
    return new Lanes(List.copyOf(variables), List.of(values), inside, true);
  }

  String polynomial(String variable, int terms, IntToDoubleFunction coefficient) {
    StringBuilder horner = new StringBuilder(constant(coefficient.applyAsDouble(terms - 1)));
    for (int i = terms - 2; i >= 0; i--) {
      horner.append(".fma(%s, %s)".formatted(variable, constant(coefficient.applyAsDouble(i))));
    }
    return horner.toString();
  }

  String polynomial(String variable, double[] coefficients) {
    return polynomial(variable, coefficients.length, i -> coefficients[i]);
  }

  /** Flips the sign of {@code value} in the lanes where the bits {@code sign} are set. */
  String flipped(String value, String sign) {
    return "%s%s.lanewise(XOR, %s)%s".formatted(value, asBits, sign, asFloats);
  }

  /** The sign bits of a vector, as integers. */
  String signOf(String value) {
    return "%s%s.and(%s)".formatted(value, asBits, bits(-0.0));
  }

  String constant(double value) {
    return "%s.broadcast(SPECIES, %s)".formatted(type.vectorClass(), literal(value));
  }

  String literal(double value) {
    return wide ? Double.toHexString(value) : Float.toHexString((float) value) + "f";
  }

  String bits(double value) {
    return wide ? Double.doubleToLongBits(value) + "L" : "" + Float.floatToIntBits((float) value);
  }

  double rounded(double value) {
    return wide ? value : (float) value;
  }

  /** A size whose square, and the square of its reciprocal, are far from overflow. */
  double safeSize() {
    return wide ? 0x1p480 : 0x1p48;
  }
}
