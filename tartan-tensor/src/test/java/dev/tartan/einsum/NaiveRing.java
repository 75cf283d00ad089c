package dev.tartan.einsum;

import dev.tartan.array.Semiring;
import java.util.List;
import java.util.function.DoubleBinaryOperator;

/** A semiring beside its definition in plain doubles. */
record NaiveRing(
    Semiring semiring, double zero, DoubleBinaryOperator add, DoubleBinaryOperator times) {
  private static final double INFINITY = Double.POSITIVE_INFINITY;

  static final NaiveRing PLUS_TIMES =
      new NaiveRing(Semiring.PLUS_TIMES, 0, Double::sum, (x, y) -> x * y);

  static final List<NaiveRing> ALL =
      List.of(
          PLUS_TIMES,
          new NaiveRing(Semiring.MIN_PLUS, INFINITY, Math::min, Double::sum),
          new NaiveRing(Semiring.MAX_PLUS, -INFINITY, Math::max, Double::sum),
          new NaiveRing(Semiring.MAX_TIMES, 0, Math::max, (x, y) -> x * y),
          new NaiveRing(Semiring.MAX_MIN, -INFINITY, Math::max, Math::min),
          new NaiveRing(Semiring.OR_AND, 0, Math::max, (x, y) -> x != 0 && y != 0 ? 1 : 0),
          new NaiveRing(
              Semiring.ofDouble("min-max", INFINITY, Math::min, -INFINITY, Math::max),
              INFINITY,
              Math::min,
              Math::max),
          new NaiveRing(
              Semiring.ofLong("modulo 7", 0, (x, y) -> (x + y) % 7, 1, (x, y) -> x * y % 7),
              0,
              (x, y) -> (x + y) % 7,
              (x, y) -> x * y % 7));

  /** An element as the semiring sees it. */
  double read(double element) {
    return semiring.equals(Semiring.OR_AND) && element != 0 ? 1 : element;
  }

  boolean takesOnlyIntegers() {
    return semiring.name().equals("modulo 7");
  }
}
