package dev.tartan.array;

import dev.tartan.array.internal.SemiringOps;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.Collectors;

/**
 * The addition and multiplication that a contraction uses. Every sum starts from the semiring's
 * zero, which is also the value of a sparse operand's unstored entries.
 *
 * <p>For integers the type's limits stand for the infinities: the zero absorbs under
 * multiplication, and results beyond the limits saturate. Only {@link #PLUS_TIMES} wraps, as NumPy
 * does. When integers meet a wider type, a limit that stands for the semiring's zero or one stays
 * infinite. Minimum and maximum are NaN if either argument is.
 *
 * <p>Semirings are immutable and nothing here is collective. Keep your own in a constant: kernels
 * are compiled for each one, and reused only while the same operator objects come back.
 */
public sealed interface Semiring permits SemiringOps {
  /** Ordinary arithmetic, and the only semiring for complex numbers. On booleans it is or-and. */
  Semiring PLUS_TIMES = SemiringOps.builtIn(SemiringOps.Kind.PLUS_TIMES);

  /** Shortest paths. Its zero is +∞ and its one is 0. Booleans count as INT64. */
  Semiring MIN_PLUS = SemiringOps.builtIn(SemiringOps.Kind.MIN_PLUS);

  /**
   * Longest paths. Its zero is −∞ and its one is 0. Booleans count as INT64, and UINT8, which has
   * no room for −∞, as INT16.
   */
  Semiring MAX_PLUS = SemiringOps.builtIn(SemiringOps.Kind.MAX_PLUS);

  /**
   * Most probable paths, over numbers that are not negative. Its zero is 0 and its one is 1. A
   * negative number gives a warning.
   */
  Semiring MAX_TIMES = SemiringOps.builtIn(SemiringOps.Kind.MAX_TIMES);

  /** Widest paths. Its zero is −∞ and its one is +∞. */
  Semiring MAX_MIN = SemiringOps.builtIn(SemiringOps.Kind.MAX_MIN);

  /** Reachability. Any element but zero is true, and the result is BOOL. */
  Semiring OR_AND = SemiringOps.builtIn(SemiringOps.Kind.OR_AND);

  /** Returns the six built-in semirings. */
  static List<Semiring> builtIns() {
    return List.of(PLUS_TIMES, MIN_PLUS, MAX_PLUS, MAX_TIMES, MAX_MIN, OR_AND);
  }

  /**
   * Returns the built-in semiring of a command-line name, such as {@code min-plus}.
   *
   * @throws IllegalArgumentException if there is none; the message lists the names
   */
  static Semiring named(String name) {
    for (Semiring semiring : builtIns()) {
      if (semiring.name().equals(name)) {
        return semiring;
      }
    }
    String names = builtIns().stream().map(Semiring::name).collect(Collectors.joining(", "));
    throw new IllegalArgumentException("unknown semiring '" + name + "'; choose one of " + names);
  }

  /**
   * Returns your own semiring, which computes in FLOAT64. Both operators must be associative,
   * commutative and safe to call from several threads, and {@code multiply} must distribute over
   * {@code add}, because a plan is free to reorder them.
   *
   * @param name what plans and messages call it
   * @param zero the identity of {@code add}, which absorbs under {@code multiply}
   * @param one the identity of {@code multiply}
   */
  static Semiring ofDouble(
      String name,
      double zero,
      DoubleBinaryOperator add,
      double one,
      DoubleBinaryOperator multiply) {
    return SemiringOps.overDouble(name, zero, add, one, multiply);
  }

  /**
   * Returns your own semiring, which takes integers or booleans and computes in INT64. The
   * operators must obey the rules given at {@link #ofDouble}.
   *
   * @param name what plans and messages call it
   * @param zero the identity of {@code add}, which absorbs under {@code multiply}
   * @param one the identity of {@code multiply}
   */
  static Semiring ofLong(
      String name, long zero, LongBinaryOperator add, long one, LongBinaryOperator multiply) {
    return SemiringOps.overLong(name, zero, add, one, multiply);
  }

  /** Returns the name that the command line and messages use. */
  String name();

  /** Returns the semiring's addition. */
  Monoid add();

  /**
   * Returns the zero among floating-point numbers: the fill that a sparse operand must have. For
   * integer elements an infinite zero stands for the type's limit.
   */
  double zero();
}
