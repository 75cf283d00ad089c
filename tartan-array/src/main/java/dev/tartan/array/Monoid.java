package dev.tartan.array;

import dev.tartan.array.internal.MonoidOps;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * An associative and commutative way to combine two elements, with its identity. Reductions,
 * scatters and rules for duplicate entries take one.
 *
 * <p>Monoids are immutable and nothing here is collective. Keep your own in a constant: kernels are
 * compiled for each one, and reused only while the same operator object comes back.
 */
public sealed interface Monoid permits MonoidOps {
  /** Addition. Integers wrap, and booleans combine as {@link #OR}. */
  Monoid SUM = MonoidOps.builtIn(MonoidOps.Kind.SUM);

  /** Multiplication. Integers wrap, and booleans combine as {@link #AND}. */
  Monoid PRODUCT = MonoidOps.builtIn(MonoidOps.Kind.PRODUCT);

  /** The smaller element, or NaN if either is. Not defined for complex numbers. */
  Monoid MIN = MonoidOps.builtIn(MonoidOps.Kind.MIN);

  /** The larger element, or NaN if either is. Not defined for complex numbers. */
  Monoid MAX = MonoidOps.builtIn(MonoidOps.Kind.MAX);

  /** One if neither element is zero, else zero. Not defined for complex numbers. */
  Monoid AND = MonoidOps.builtIn(MonoidOps.Kind.AND);

  /** Zero if both elements are zero, else one. Not defined for complex numbers. */
  Monoid OR = MonoidOps.builtIn(MonoidOps.Kind.OR);

  /** Bitwise and, of integers or booleans. */
  Monoid BIT_AND = MonoidOps.builtIn(MonoidOps.Kind.BIT_AND);

  /** Bitwise or, of integers or booleans. */
  Monoid BIT_OR = MonoidOps.builtIn(MonoidOps.Kind.BIT_OR);

  /** Bitwise exclusive or, of integers or booleans. */
  Monoid BIT_XOR = MonoidOps.builtIn(MonoidOps.Kind.BIT_XOR);

  /**
   * Returns your own monoid over floating-point elements.
   *
   * @param name what messages call it
   * @param identity the element that leaves every other unchanged
   * @param operator associative, commutative, and safe to call from several threads
   */
  static Monoid ofDouble(String name, double identity, DoubleBinaryOperator operator) {
    return MonoidOps.overDouble(name, identity, operator);
  }

  /**
   * Returns your own monoid over integer elements.
   *
   * @param name what messages call it
   * @param identity the element that leaves every other unchanged
   * @param operator associative, commutative, and safe to call from several threads
   */
  static Monoid ofLong(String name, long identity, LongBinaryOperator operator) {
    return MonoidOps.overLong(name, identity, operator);
  }

  /** Returns the name that messages use, such as {@code bit-and}. */
  String name();
}
