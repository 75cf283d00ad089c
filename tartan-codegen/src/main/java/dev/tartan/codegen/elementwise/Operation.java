package dev.tartan.codegen.elementwise;

import dev.tartan.codegen.elementwise.Formula.Lanes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** One row of the {@link OperationTable}: an operation's formulas and its rules for types. */
final class Operation {
  /** The type of a result, given the type of the operands. */
  enum Result {
    SAME,
    TRUTH,
    REAL_PART,
    COMPLEX
  }

  final String name;
  final int arity;
  final Result result;
  private final List<Formula> formulas = new ArrayList<>();
  private final Map<Type, Type> redirects = new EnumMap<>(Type.class);
  private final Set<Type> refused = EnumSet.noneOf(Type.class);
  private List<String> slopes = List.of();
  private boolean folds;
  private boolean partwise;

  Operation(String name, int arity, Result result) {
    this.name = name;
    this.arity = arity;
    this.result = result;
  }

  Operation on(Set<Type> types, String scalar) {
    return on(types, scalar, "");
  }

  Operation on(Set<Type> types, String scalar, String vector) {
    return on(types, scalar, _ -> Lanes.exact(vector));
  }

  /** Adds a vector formula that holds everywhere, from which the scalar one follows. */
  Operation on(Set<Type> types, Function<Type, Lanes> vector) {
    return on(types, "", vector);
  }

  /** Adds a formula. Where two cover a type, the earlier one counts. */
  Operation on(Set<Type> types, String scalar, Function<Type, Lanes> vector) {
    formulas.add(new Formula(types, scalar, vector));
    return this;
  }

  /** Computes operands of these types as another, in place of the first that holds them. */
  Operation computing(Set<Type> types, Type as) {
    types.forEach(type -> redirects.put(type, as));
    return this;
  }

  Operation refusing(Type type) {
    refused.add(type);
    return this;
  }

  /** Marks the operation as associative and commutative, so that reductions get loops for it. */
  Operation folding() {
    folds = true;
    return this;
  }

  /** Says that the real formula, applied to both parts, is the complex one. */
  Operation partwise() {
    partwise = true;
    return this;
  }

  /** States the derivative for each operand, in the notation of {@link SlopeModel}. */
  Operation slopes(String... each) {
    slopes = List.of(each);
    return this;
  }

  /** Says that the result is piecewise constant in every operand. */
  Operation flat() {
    slopes = Collections.nCopies(arity, SlopeModel.FLAT);
    return this;
  }

  Operation withoutDerivative() {
    slopes = Collections.nCopies(arity, SlopeModel.NONE);
    return this;
  }

  String slope(int operand) {
    if (slopes.size() != arity) {
      throw new IllegalStateException(name + " must state a derivative for each operand");
    }
    return slopes.get(operand);
  }

  boolean folds() {
    return folds;
  }

  boolean isPartwise(Type type) {
    return partwise && type.isComplex();
  }

  Optional<Formula> formula(Type type) {
    return formulas.stream().filter(formula -> formula.types().contains(type)).findFirst();
  }

  /** The vector formula for operands of exactly this type, which may be absent. */
  Lanes lanes(Type type) {
    if (loopType(type).orElse(null) != type) {
      return Lanes.exact("");
    }
    if (!isPartwise(type)) {
      return formula(type).orElseThrow().vector().apply(type);
    }
    List<String> parts = new ArrayList<>();
    for (String part : type.parts("")) {
      for (String value : lanes(type.realPart()).values()) {
        parts.add(value.replaceAll("\\b[xyz]\\b", "$0" + part));
      }
    }
    return new Lanes(List.of(), parts, "", false);
  }

  /** The type in which operands that promote to {@code common} are computed, if there is one. */
  Optional<Type> loopType(Type common) {
    if (refused.contains(common)) {
      return Optional.empty();
    }
    if (redirects.containsKey(common)) {
      return Optional.of(redirects.get(common));
    }
    return Arrays.stream(Type.values())
        .filter(type -> common.castsSafelyTo(type))
        .filter(type -> isPartwise(type) || formula(type).isPresent())
        .findFirst();
  }

  Type resultType(Type operands) {
    return switch (result) {
      case SAME -> operands;
      case TRUTH -> Type.BOOL;
      case REAL_PART -> operands.realPart();
      case COMPLEX -> operands == Type.FLOAT32 ? Type.COMPLEX64 : Type.COMPLEX128;
    };
  }

  /** The name as an enum constant. */
  String constant() {
    return constant(name);
  }

  static String constant(String name) {
    return name.replaceAll("([A-Z])", "_$1").toUpperCase(Locale.ROOT);
  }
}
