package dev.tartan.linalg.internal.krylov;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import java.util.Arrays;
import org.apache.commons.numbers.complex.Complex;

/** Vectors that lie in the rows of one array, and are combined in place. */
final class Subspace {
  /** A pass that leaves less than this share of the squared length is repeated. */
  private static final double KEPT = 0.5;

  private static final int MOST_PASSES = 4;

  /** Rows are combined so many columns at a time, which bounds the copy that it takes. */
  private static final long COLUMNS = 1 << 13;

  /** A vector in terms of the rows before it, and the length of the rest: 0 if that was noise. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Expansion(Complex[] along, double rest) {}

  private final Space space;
  private final Progress progress;
  private final Strided rows;

  Subspace(Space space, long capacity, Progress progress) {
    this.space = space;
    this.progress = progress;
    this.rows = space.allocate(capacity);
  }

  Strided row(int index) {
    return rows.select(0, index);
  }

  Strided rows(int from, int to) {
    return rows.slice(0, from, to);
  }

  Strided copy(int count) {
    Strided copy = space.allocate(count);
    copy.copyFrom(rows(0, count));
    return copy;
  }

  /**
   * Puts a start vector in a row, at length 1. Returns the length that it had, in units of the
   * power of two below its largest part.
   */
  double start(int index, Strided vector) {
    double largest = space.largest(vector);
    if (!(largest > 0) || Double.isInfinite(largest)) {
      throw new IllegalArgumentException(
          progress.method() + " cannot start from a vector of norm " + largest);
    }
    Strided row = row(index);
    Vectors.shift(row, -Vectors.exponent(largest), vector);
    double length = space.norm(row);
    Vectors.scale(row, 1 / length, row);
    return length;
  }

  /**
   * Puts a vector in a row, and makes it orthonormal to those before, by classical Gram-Schmidt. A
   * pass takes one exchange, which brings the length too. There are two if much cancels.
   *
   * @param likely the first row along which the vector has more than rounding errors
   */
  Expansion append(int index, Strided vector, int likely) {
    return append(index, vector, likely, 0);
  }

  /** The same, where the rows before {@code first} are left out. */
  Expansion append(int index, Strided vector, int likely, int first) {
    Strided row = rows(index, index + 1);
    row.copyFrom(vector);
    Complex[] along = new Complex[index];
    Arrays.fill(along, Complex.ZERO);
    double noise = 0;
    for (int pass = 0, from = Math.max(first, likely); pass < MOST_PASSES; pass++, from = first) {
      Strided overlaps = space.overlaps(rows(from, index + 1), row);
      Complex[] found = Coefficients.toArray(overlaps);
      double squared = progress.finite(found[index - from].real());
      double rest = squared;
      for (int i = from; i < index; i++) {
        along[i] = along[i].add(found[i - from]);
        rest -= found[i - from].norm();
      }
      noise = pass == 0 ? squared * space.epsilon() * space.epsilon() : noise;
      if (squared <= noise) {
        break;
      }
      Strided weights = Coefficients.negative(overlaps.slice(0, 0, (long) index - from));
      Vectors.addCombinations(row, weights, rows(from, index));
      if (from == first && rest > KEPT * squared) {
        Vectors.scale(row, 1 / Math.sqrt(rest), row);
        return new Expansion(along, Math.sqrt(rest));
      }
    }
    return new Expansion(along, 0);
  }

  /** Puts a random vector in a row, orthonormal to those before, if they leave room for one. */
  void appendRandom(int index) {
    while (index < space.dimension()) {
      space.randomize(row(index));
      if (append(index, row(index), 0).rest() > 0) {
        return;
      }
    }
  }

  /** Sets row {@code at + j} to the sum over i of {@code weights[i, j]} times row i. */
  void combine(Strided weights, int at) {
    Strided cast = weights.as(space.dtype());
    for (long from = 0; from < space.length(); from += COLUMNS) {
      try (MemoryScope _ = MemoryScope.open()) {
        Strided part = rows.slice(1, from, Math.min(space.length(), from + COLUMNS));
        Strided sums = Strided.zeros(space.dtype(), weights.extent(1), part.extent(1));
        Vectors.addCombinations(sums, cast, part.slice(0, 0, weights.extent(0)));
        part.slice(0, at, at + weights.extent(1)).copyFrom(sums);
      }
    }
  }
}
