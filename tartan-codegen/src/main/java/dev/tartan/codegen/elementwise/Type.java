package dev.tartan.codegen.elementwise;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The element types, in the order in which NumPy looks for a loop. Named as {@code DType}'s. */
enum Type {
  BOOL(1, "byte"),
  INT8(1, "byte"),
  UINT8(1, "byte"),
  INT16(2, "short"),
  INT32(4, "int"),
  INT64(8, "long"),
  FLOAT32(4, "float"),
  FLOAT64(8, "double"),
  COMPLEX64(8, "float"),
  COMPLEX128(16, "double");

  final int bytes;

  /** The Java type in memory; of one part, for a complex number. */
  final String primitive;

  Type(int bytes, String primitive) {
    this.bytes = bytes;
    this.primitive = primitive;
  }

  boolean isComplex() {
    return this == COMPLEX64 || this == COMPLEX128;
  }

  boolean isFloat() {
    return this == FLOAT32 || this == FLOAT64;
  }

  Type realPart() {
    return this == COMPLEX64 ? FLOAT32 : this == COMPLEX128 ? FLOAT64 : this;
  }

  /** NumPy's "safe" casting, which lets INT64 become FLOAT64. */
  boolean castsSafelyTo(Type target) {
    boolean signChange = this == INT8 && target == UINT8;
    boolean losesDigits =
        target.realPart() == FLOAT32 && (this == INT32 || this == INT64 || this == FLOAT64);
    return compareTo(target) <= 0 && !signChange && !losesDigits;
  }

  /** The type of a variable that holds one element in a scalar formula. */
  String variable() {
    return isComplex() ? "Complex" : bytes < 4 ? "int" : primitive;
  }

  String vectorClass() {
    return capitalized(primitive) + "Vector";
  }

  String boxed() {
    return this == INT32 ? "Integer" : capitalized(primitive);
  }

  /** The variables that hold an operand in a vector formula. */
  List<String> parts(String operand) {
    return isComplex() ? List.of(operand + "r", operand + "i") : List.of(operand);
  }

  /** The type whose masks stand for BOOL elements in fused loops with lanes of this width. */
  Type maskType() {
    return switch (realPart().bytes) {
      case 1 -> INT8;
      case 2 -> INT16;
      case 4 -> FLOAT32;
      default -> FLOAT64;
    };
  }

  /** What every template of one type's class may mention. */
  Map<String, Object> model() {
    return Map.of(
        "type", this,
        "title", title(),
        "variable", variable(),
        "vector", vectorClass(),
        "boxed", boxed(),
        "primitive", primitive,
        "primitiveTitle", capitalized(primitive),
        "elementBytes", bytes,
        "partBytes", realPart().bytes,
        "complex", isComplex());
  }

  String title() {
    return capitalized(name().toLowerCase(Locale.ROOT));
  }

  /** The expression that reads one element. */
  String load(String address) {
    if (isComplex()) {
      Type part = realPart();
      return "Complex.ofCartesian(%s, %s)"
          .formatted(part.load(address), part.load(address + " + " + part.bytes));
    }
    String read = "Raw.get%s(%s)".formatted(capitalized(primitive), address);
    return this == UINT8 ? "(" + read + " & 0xFF)" : read;
  }

  /** The statements that write one element. */
  String store(String address, String value) {
    if (isComplex()) {
      Type part = realPart();
      return "Complex result = %s; %s %s"
          .formatted(
              value,
              part.store(address, "result.getReal()"),
              part.store(address + " + " + part.bytes, "result.getImaginary()"));
    }
    return "Raw.set%s(%s, (%s) (%s));".formatted(capitalized(primitive), address, primitive, value);
  }

  static String capitalized(String word) {
    return Character.toUpperCase(word.charAt(0)) + word.substring(1);
  }
}
