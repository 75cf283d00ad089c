package dev.tartan.plan.internal.cost;

/**
 * What the planner needs to know of the element type and the semiring.
 *
 * @param description both in words, such as "float64, plus-times"
 * @param elementBytes the size of an element of the result and of every intermediate
 * @param flopCost the time of one operation in a dense kernel, relative to float64 plus-times
 */
public record Arithmetic(String description, int elementBytes, double flopCost, Freedom freedom) {
  /** Ordinary arithmetic on doubles. */
  public static final Arithmetic FLOAT64 =
      new Arithmetic("float64, plus-times", 8, 1, Freedom.ANY_ORDER);
}
