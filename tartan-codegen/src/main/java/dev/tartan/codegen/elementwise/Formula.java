package dev.tartan.codegen.elementwise;

import java.util.Set;
import java.util.function.Function;

/**
 * How an operation is computed for some types, as Java expressions in {@code x}, {@code y} and
 * {@code z}. A formula may mention {@code $BITS}, the width of the type.
 *
 * @param scalar the formula for one element
 * @param vector the formula for a vector of each type, or one that {@link Lanes#isAbsent}
 */
record Formula(Set<Type> types, String scalar, Function<Type, Lanes> vector) {

  /**
   * A formula on vectors.
   *
   * @param steps statements that precede the value
   * @param inside if not empty, the formula only approximates the scalar one, and this is the mask
   *     of the lanes for which it holds
   */
  record Lanes(String steps, String value, String inside) {
    static Lanes exact(String value) {
      return new Lanes("", value, "");
    }

    boolean isAbsent() {
      return value.isEmpty();
    }
  }

  /** Whether the operation returns its operand unchanged. */
  boolean isIdentity() {
    return scalar.equals("x");
  }
}
