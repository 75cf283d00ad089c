package dev.tartan.codegen.elementwise;

import java.util.List;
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
   * A formula on vectors. A complex operand {@code x} is the two vectors {@code xr} and {@code xi}.
   *
   * @param steps the variables that precede the values
   * @param values the result, or its real and imaginary parts
   * @param inside if not empty, the mask of the lanes for which the formula holds; the others take
   *     the scalar one
   * @param defining whether it rounds otherwise than the scalar formula, so that scalar loops must
   *     follow it too
   */
  record Lanes(List<Variable> steps, List<String> values, String inside, boolean defining) {
    static Lanes exact(String value) {
      return new Lanes(List.of(), value.isEmpty() ? List.of() : List.of(value), "", false);
    }

    boolean isAbsent() {
      return values.isEmpty();
    }
  }

  record Variable(String name, String value) {}

  /** Whether the operation returns its operand unchanged. */
  boolean isIdentity() {
    return scalar.equals("x");
  }
}
