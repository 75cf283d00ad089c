package dev.tartan.array;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.internal.records.RecordType;
import java.util.function.BinaryOperator;

/**
 * An associative and commutative operator on records of primitives, with its identity. Immutable,
 * and nothing here is collective.
 *
 * @param <R> a record whose components are of primitive types other than {@code char}
 */
public final class RecordMonoid<R extends Record> {
  private final R identity;
  private final BinaryOperator<R> operator;

  private RecordMonoid(R identity, BinaryOperator<R> operator) {
    this.identity = identity;
    this.operator = operator;
  }

  /**
   * Returns the monoid of an operator, which must be safe to call from several threads.
   *
   * @throws IllegalArgumentException if a tensor cannot hold a component of the record
   */
  public static <R extends Record> RecordMonoid<R> of(R identity, BinaryOperator<R> operator) {
    RecordType _ = RecordType.of(requireNonNull(identity, "identity").getClass());
    return new RecordMonoid<>(identity, requireNonNull(operator, "operator"));
  }

  /** Returns the record that leaves any other as it is. */
  public R identity() {
    return identity;
  }

  /** Returns the operator. */
  public BinaryOperator<R> operator() {
    return operator;
  }
}
