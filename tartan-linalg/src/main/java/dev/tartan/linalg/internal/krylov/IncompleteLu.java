package dev.tartan.linalg.internal.krylov;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.DType;
import dev.tartan.array.Duplicates;
import dev.tartan.array.internal.Buffer;
import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.Tuples;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.numbers.complex.Complex;

/**
 * The LU factors of one rank's square sparse matrix, with no entry where the matrix has none but on
 * the diagonal. For a Hermitian matrix they are the incomplete Cholesky factors, scaled.
 *
 * <p>If a pivot vanishes, or turns negative though the diagonal is positive, the diagonal is made
 * larger and all is done again, as Manteuffel proposed. So the factors always exist, and those of a
 * positive definite matrix are positive definite.
 */
public final class IncompleteLu {
  private static final double FIRST_SHIFT = 1e-3;

  /** A pivot this far below its row's scale has vanished. */
  private static final double VANISHED = 1e-8;

  /** A shift that only just saves a pivot gives unstable factors, so then this share is asked. */
  private static final double SAFE = 0.1;

  private final long order;
  private final boolean complex;
  private final Indices starts;
  private final Indices columns;

  /** The position of each row's diagonal entry. */
  private final Indices pivots;

  /** L without its ones, and U with the inverses of its diagonal. */
  private final Strided factors;

  private final long address;

  /** Factors a matrix of finite numbers, in double precision. */
  public IncompleteLu(EntryList matrix) {
    order = matrix.tuples().shape()[0];
    complex = matrix.values().dtype().isComplex();
    DType dtype = complex ? COMPLEX128 : FLOAT64;
    try (MemoryScope scope = MemoryScope.open()) {
      Indices all = Indices.compute(order, order, i -> i);
      Tuples diagonal = new Tuples(matrix.tuples().shape(), List.of(all, all), order);
      EntryList zeros = new EntryList(diagonal, Strided.zeros(dtype, order));
      EntryList both = EntryList.join(List.of(matrix, zeros), dtype);
      SparseBlock full = SparseBlocks.of(both.tuples(), both.values(), Duplicates.FIRST);
      starts = Indices.compute(order + 1, full.entries(), full.tuples().axis(0)::lowerBound);
      columns = Indices.of(full.tuples().axis(1).array().copy());
      pivots = full.pattern().find(diagonal);
      factors = Strided.empty(dtype, full.entries());
      address = factors.address();
      factor(full.values());
      arrays().forEach(scope::keep);
    }
  }

  /** Returns the memory that {@link #solve} reads. It belongs to the scope of the constructor. */
  public List<Strided> arrays() {
    return List.of(starts.array(), columns.array(), pivots.array(), factors);
  }

  private void factor(Strided values) {
    factors.copyFrom(values);
    boolean positive = true;
    for (long row = 0; row < order; row++) {
      Complex diagonal = get(pivots.get(row));
      positive &= diagonal.real() > 0 && Math.abs(diagonal.imag()) <= VANISHED * diagonal.real();
    }
    double largest = 0;
    for (long entry = 0; entry < factors.size(); entry++) {
      largest = Math.max(largest, get(entry).abs());
    }
    Indices places = Indices.zeros(order, factors.size() + 1);
    for (double shift = 0; ; shift = Math.max(FIRST_SHIFT, 2 * shift)) {
      long row = 0;
      while (row < order && eliminate(row, shift, positive, largest, places)) {
        row++;
      }
      if (row == order) {
        return;
      }
      if (Double.isInfinite(shift)) {
        throw new IllegalArgumentException(
            "the incomplete factors of this matrix leave the range of doubles; scale it");
      }
      Interruption.check();
      factors.copyFrom(values);
      places.array().fill(0);
    }
  }

  /**
   * Finishes a row, unless its pivot is of no use.
   *
   * @param places for each column, 1 + the position of its entry in the last row that had one
   */
  private boolean eliminate(
      long row, double shift, boolean positive, double largest, Indices places) {
    long start = starts.get(row);
    long pivot = pivots.get(row);
    double rowSize = 0;
    for (long entry = start; entry < starts.get(row + 1); entry++) {
      places.set(columns.get(entry), entry + 1);
      rowSize = Math.max(rowSize, get(entry).abs());
    }
    Complex diagonal = get(pivot);
    double scale = positive ? diagonal.real() : rowSize > 0 ? rowSize : largest > 0 ? largest : 1;
    Complex phase = diagonal.abs() > 0 ? diagonal.divide(diagonal.abs()) : Coefficients.real(1);
    set(pivot, diagonal.add(phase.multiply(rowSize > 0 ? shift * scale : scale)));
    for (long entry = start; entry < pivot; entry++) {
      long above = columns.get(entry);
      Complex multiplier = get(entry).multiply(get(pivots.get(above)));
      set(entry, multiplier);
      for (long other = pivots.get(above) + 1; other < starts.get(above + 1); other++) {
        long target = places.get(columns.get(other)) - 1;
        if (target >= start) {
          set(target, get(target).subtract(multiplier.multiply(get(other))));
        }
      }
    }
    Complex found = get(pivot);
    Complex inverse =
        complex ? Coefficients.real(1).divide(found) : Coefficients.real(1 / found.real());
    set(pivot, inverse);
    return found.isFinite()
        && inverse.isFinite()
        && (positive ? found.real() : found.abs()) > (shift > 0 ? SAFE : VANISHED) * scale;
  }

  private Complex get(long entry) {
    return Complex.ofCartesian(real(address, entry), complex ? imaginary(address, entry) : 0);
  }

  private void set(long entry, Complex value) {
    store(address, entry, value.real(), value.imag());
  }

  /** Returns the solution of {@code L U x = side} in double precision. */
  public Strided solve(Strided side) {
    if (side.dtype().isComplex() && !complex) {
      Strided x = Strided.empty(COMPLEX128, order);
      x.real().copyFrom(solve(side.real()));
      x.imag().copyFrom(solve(side.imag()));
      return x;
    }
    Strided x = Strided.empty(factors.dtype(), order);
    x.copyFrom(side);
    long at = x.address();
    List<Buffer> held = new ArrayList<>();
    try {
      for (Strided array : arrays()) {
        array.buffer().hold();
        held.add(array.buffer());
      }
      Parallel.tasks(1, _ -> forward(at));
      Parallel.tasks(1, _ -> backward(at));
    } finally {
      held.forEach(Buffer::letGo);
    }
    return x;
  }

  private void forward(long x) {
    for (long row = 0; row < order; row++) {
      subtract(x, row, starts.get(row), pivots.get(row), 1);
    }
  }

  private void backward(long x) {
    for (long row = order - 1; row >= 0; row--) {
      long pivot = pivots.get(row);
      subtract(x, row, starts.get(row + 1) - 1, pivot, -1);
      double re = real(x, row);
      double by = real(address, pivot);
      if (complex) {
        double im = imaginary(x, row);
        double turn = imaginary(address, pivot);
        store(x, row, re * by - im * turn, re * turn + im * by);
      } else {
        store(x, row, re * by, 0);
      }
    }
  }

  /** The entries go towards the diagonal, so that the element found last is needed last. */
  private void subtract(long x, long row, long from, long pivot, int step) {
    double re = real(x, row);
    double im = complex ? imaginary(x, row) : 0;
    for (long entry = from; entry != pivot; entry += step) {
      long column = columns.get(entry);
      re -= real(address, entry) * real(x, column);
      if (complex) {
        re += imaginary(address, entry) * imaginary(x, column);
        im -= real(address, entry) * imaginary(x, column);
        im -= imaginary(address, entry) * real(x, column);
      }
    }
    store(x, row, re, im);
  }

  private double real(long array, long index) {
    return Raw.getDouble(Raw.element(array, complex ? 2 * index : index, 3));
  }

  private static double imaginary(long array, long index) {
    return Raw.getDouble(Raw.element(array, 2 * index + 1, 3));
  }

  private void store(long array, long index, double re, double im) {
    Raw.setDouble(Raw.element(array, complex ? 2 * index : index, 3), re);
    if (complex) {
      Raw.setDouble(Raw.element(array, 2 * index + 1, 3), im);
    }
  }
}
