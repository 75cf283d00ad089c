package dev.tartan.array.internal.records;

import dev.tartan.array.RecordMonoid;
import dev.tartan.array.RecordSemiring;
import dev.tartan.array.internal.sparse.Scalar;
import java.util.List;
import java.util.function.BinaryOperator;

/** A semiring over records, without its type parameter. */
public record Operators(
    String name, Object zero, BinaryOperator<Object> add, BinaryOperator<Object> multiply) {
  public static Operators of(RecordSemiring<?> semiring) {
    return new Operators(
        semiring.toString(),
        semiring.add().identity(),
        erased(semiring.add()),
        erased(semiring.multiply()));
  }

  /** Operators for a contraction of one operand, which never multiplies. */
  public static Operators of(RecordMonoid<?> monoid) {
    return new Operators("the monoid", monoid.identity(), erased(monoid), erased(monoid));
  }

  @SuppressWarnings("unchecked") // Loops hand it only records of its own class.
  private static BinaryOperator<Object> erased(RecordMonoid<?> monoid) {
    return (BinaryOperator<Object>) (BinaryOperator<?>) monoid.operator();
  }

  public RecordType type() {
    return RecordType.of(zero.getClass());
  }

  /** The fields of the zero. */
  public List<Scalar> zeros() {
    return type().scalars(zero);
  }
}
