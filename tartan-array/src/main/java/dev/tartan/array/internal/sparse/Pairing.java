package dev.tartan.array.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.Semiring;

/**
 * Which entries of two sparse operands meet, and where, for a product whose values are not numbers.
 *
 * @param swapped whether the left matrix is the second operand
 * @param left its columns are rows of the right one; a negative one meets nothing
 * @param starts where each row of the product starts, the rows being the left matrix's
 * @param columns the product's, numbered like the right matrix's and below {@code columnCount}
 */
public record Pairing(
    boolean swapped,
    Matrix left,
    Matrix right,
    Indices starts,
    Indices columns,
    long columnCount,
    Term.Sparse product) {
  /** An operand in CSR form, with the position that each entry has in the operand itself. */
  public record Matrix(Indices starts, Indices columns, Indices entries) {}

  /** Work on a row, with a list that gives the product's entry for each of the row's columns. */
  public interface RowTask {
    void run(long row, Indices slots);
  }

  /**
   * Pairs two operands, whose values are not read. The caller has a scope open.
   *
   * @param kept the labels not to sum over; every other is in both operands
   */
  public static Pairing of(Term.Sparse first, Term.Sparse second, int[] kept) {
    return PairProduct.pairing(
        numbered(first), numbered(second), kept, Algebra.of(Semiring.MAX_MIN, DType.INT64));
  }

  private static Term.Sparse numbered(Term.Sparse term) {
    Indices positions = Indices.compute(term.block().entries(), Long.MAX_VALUE, entry -> entry);
    return Term.of(term.block().withValues(positions.array()), term.labels());
  }

  /** Runs a task for each row, on this rank's threads. */
  public void eachRow(RowTask task) {
    Chunks.ofRows(starts, 16)
        .eachWith(
            () -> Indices.empty(columnCount, columns.size()),
            (slots, from, to) -> {
              for (long row = from; row < to; row++) {
                for (long at = starts.get(row), end = starts.get(row + 1); at < end; at++) {
                  slots.set(columns.get(at), at);
                }
                task.run(row, slots);
              }
            });
  }
}
