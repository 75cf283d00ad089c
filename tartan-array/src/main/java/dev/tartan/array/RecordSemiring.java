package dev.tartan.array;

import static java.util.Objects.requireNonNull;

import java.util.function.BinaryOperator;

/**
 * The addition and multiplication of a contraction over records of primitives, such as a distance
 * and the number of paths that are so long. Immutable, and nothing here is collective.
 *
 * @param <R> a record whose components are of primitive types other than {@code char}
 */
public final class RecordSemiring<R extends Record> {
  private final String name;
  private final RecordMonoid<R> add;
  private final RecordMonoid<R> multiply;

  private RecordSemiring(String name, RecordMonoid<R> add, RecordMonoid<R> multiply) {
    this.name = name;
    this.add = add;
    this.multiply = multiply;
  }

  /**
   * Returns a semiring whose operators obey the rules given at {@link Semiring#ofDouble}.
   *
   * @param name what messages call it
   * @param zero the identity of {@code add}, which absorbs under {@code multiply}
   * @param one the identity of {@code multiply}
   * @throws IllegalArgumentException if a tensor cannot hold a component of the record
   */
  public static <R extends Record> RecordSemiring<R> of(
      String name, R zero, BinaryOperator<R> add, R one, BinaryOperator<R> multiply) {
    return new RecordSemiring<>(
        requireNonNull(name, "name"), RecordMonoid.of(zero, add), RecordMonoid.of(one, multiply));
  }

  /** Returns the addition, whose identity is the fill that a sparse operand must have. */
  public RecordMonoid<R> add() {
    return add;
  }

  /** Returns the multiplication. */
  public RecordMonoid<R> multiply() {
    return multiply;
  }

  /** Returns the name. */
  @Override
  public String toString() {
    return name;
  }
}
