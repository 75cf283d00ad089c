package dev.tartan.array.internal.sparse;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.reduce.ReproducibleSum;
import java.util.ArrayList;
import java.util.List;

/**
 * The product of two sparse operands, row by row (Gustavson's method): each entry of the left one
 * scales a row of the right one. A first pass counts the result, so it is allocated once, exactly.
 */
final class PairProduct {
  /** Below one product for this many columns, a slot for each column would cost the most. */
  private static final long COLUMNS_PER_PRODUCT = 64;

  /** The product, and the matrices with numbered columns that it came from. */
  private record Made(SparseBlock block, Csr right, Csr product, long columnCount) {}

  private interface Outcome<T> {
    T of(PairProduct pair, Made made, Term.Sparse product);
  }

  private final Algebra algebra;
  private final SparseBlock leftBlock;
  private final Grouping leftRows;
  private final Rows rightRows;
  private final Csr left;

  private PairProduct(
      SparseBlock leftBlock, Grouping leftRows, Rows rightRows, int[] leftJoin, Algebra algebra) {
    this.algebra = algebra;
    this.leftBlock = leftBlock;
    this.leftRows = leftRows;
    this.rightRows = rightRows;
    Indices picked = rightRows.rowsNamedBy(leftBlock.pattern(), leftJoin);
    this.left = new Csr(leftRows.starts(), picked, leftBlock.values().address());
  }

  /**
   * Multiplies two operands. The caller has a scope open.
   *
   * @param kept the labels not to sum over, in the preferred order; every other is in both operands
   */
  static Term.Sparse of(Term.Sparse first, Term.Sparse second, int[] kept, Algebra algebra) {
    return multiply(first, second, kept, algebra, (_, _, product) -> product);
  }

  /** The same for operands whose values are their entries' positions, with the way it was made. */
  static Pairing pairing(Term.Sparse first, Term.Sparse second, int[] kept, Algebra algebra) {
    boolean swapped = leadsBetter(second, first, kept);
    return multiply(
        first,
        second,
        kept,
        algebra,
        (pair, made, product) ->
            new Pairing(
                swapped,
                new Pairing.Matrix(
                    pair.left.starts(), pair.left.columns(), Indices.of(pair.leftBlock.values())),
                new Pairing.Matrix(
                    made.right.starts(),
                    made.right.columns(),
                    Indices.of(pair.rightRows.block().values())),
                made.product.starts(),
                made.product.columns(),
                made.columnCount,
                product));
  }

  private static <T> T multiply(
      Term.Sparse first, Term.Sparse second, int[] kept, Algebra algebra, Outcome<T> outcome) {
    boolean swap = leadsBetter(second, first, kept);
    Term.Sparse left = swap ? second : first;
    Term.Sparse right = swap ? first : second;
    int[] shared = AxisLists.common(right.labels(), left.labels());
    int[] rowLabels = AxisLists.common(kept, left.labels());
    int[] columnLabels = AxisLists.without(kept, rowLabels);
    int[] leftLabels = AxisLists.union(rowLabels, left.labels());
    SparseBlock leftBlock = left.ordered(leftLabels);
    Grouping leftRows = leftBlock.pattern().groupBy(AxisLists.range(0, rowLabels.length));
    int[] leftJoin = AxisLists.positions(leftLabels, shared);
    PairProduct product =
        new PairProduct(leftBlock, leftRows, right.rows(shared, columnLabels), leftJoin, algebra);
    if (product.isTiny()) {
      product = new PairProduct(leftBlock, leftRows, product.pickedRows(), leftJoin, algebra);
    }
    Made made = product.compute();
    return outcome.of(product, made, Term.of(made.block, AxisLists.union(rowLabels, columnLabels)));
  }

  /**
   * The left operand is read whole and the right one only where picked, so a vector goes left.
   * Between matrices, the one goes left that gives the result in the order wanted.
   */
  private static boolean leadsBetter(Term.Sparse candidate, Term.Sparse other, int[] kept) {
    boolean candidateIsVector = AxisLists.containsAll(other.labels(), candidate.labels());
    boolean otherIsVector = AxisLists.containsAll(candidate.labels(), other.labels());
    if (candidateIsVector && otherIsVector) {
      // The left one's axes order the sum, so in reproducible mode local counts decide nothing.
      return candidate.block().entries() < other.block().entries() && !ReproducibleSum.isEnabled();
    }
    return candidateIsVector || (!otherIsVector && AxisLists.indexOf(other.labels(), kept[0]) < 0);
  }

  private boolean isTiny() {
    long limit = new Columns(rightRows).count() / COLUMNS_PER_PRODUCT;
    Csr right = new Csr(rightRows.starts(), left.columns(), 0);
    long products = 0;
    for (long entry = 0; entry < leftBlock.entries() && products < limit; entry++) {
      products += 1 + right.length(left.columns().get(entry));
    }
    return products < limit;
  }

  /** Only the rows of the right operand that the left one picks. */
  private Rows pickedRows() {
    Indices all = left.columns();
    Indices present = all.take(Indices.where(all.size(), entry -> all.get(entry) >= 0));
    Indices starts = rightRows.starts();
    Tuples picks = new Tuples(new long[] {starts.size()}, List.of(present), present.size());
    Indices rows = Grouping.of(picks).keys().tuples().axis(0);
    long count =
        Chunks.even(rows.size())
            .sum(
                (from, to) -> {
                  long entries = 0;
                  for (long r = from; r < to; r++) {
                    entries += starts.get(rows.get(r) + 1) - starts.get(rows.get(r));
                  }
                  return entries;
                });
    Indices positions = Indices.empty(count, rightRows.block().entries());
    long next = 0;
    for (long r = 0; r < rows.size(); r++) {
      for (long entry = starts.get(rows.get(r)); entry < starts.get(rows.get(r) + 1); entry++) {
        positions.set(next++, entry);
      }
    }
    return rightRows.take(positions);
  }

  private Made compute() {
    Columns columns = new Columns(rightRows);
    Strided rightValues = rightRows.block().values();
    Csr right = new Csr(rightRows.starts(), columns.ofEntries(), rightValues.address());
    long rows = leftRows.keys().count();
    long meanRow = 1 + rightValues.size() / right.starts().size();
    Chunks chunks = Chunks.ofRows(left.starts(), 4 * meanRow);
    SparseLoops loops =
        algebra.loops(
            0, left.isNarrow() && right.isNarrow() && columns.count() <= Integer.MAX_VALUE);
    ShiftedRows shifted = new ShiftedRows(left, right, loops);
    Indices starts = Indices.empty(rows + 1, Long.MAX_VALUE);
    chunks.eachWith(
        () -> Indices.zeros(columns.count(), rows),
        (stamps, from, to) ->
            shifted.cover(
                from,
                to,
                (first, end) -> loops.countRows(left, right, stamps, starts, first, end),
                (first, end) -> repeatCount(starts, first, end)),
        right);
    starts.set(0, 0);
    for (long row = 0; row < rows; row++) {
      starts.set(row + 1, starts.get(row + 1) + starts.get(row));
    }
    long count = starts.get(rows);
    Strided values = Strided.empty(algebra.dtype(), count);
    Csr product = new Csr(starts, Indices.empty(count, columns.count()), values.address());
    // The counts show where the work lies better than the left operand's entries do.
    Chunks.ofRows(starts, 4)
        .eachWith(
            () -> new RowWorkspace(columns.count(), algebra.zero()),
            (own, from, to) ->
                shifted.cover(
                    from,
                    to,
                    (first, end) -> loops.multiplyRows(left, right, product, own, first, end),
                    (first, end) -> loops.multiplyShifted(left, right, product, own, first, end)),
            this,
            right);
    Pattern pattern = patternOf(starts, columns.coordinates(product.columns()));
    return new Made(new SparseBlock(pattern, values), right, product, columns.count());
  }

  private static void repeatCount(Indices counts, long fromRow, long toRow) {
    for (long row = fromRow; row < toRow; row++) {
      counts.set(row + 1, counts.get(fromRow));
    }
  }

  private Pattern patternOf(Indices starts, Tuples columns) {
    Tuples rows = leftRows.keys().tuples();
    List<Indices> axes = new ArrayList<>();
    for (int axis = 0; axis < rows.ndim(); axis++) {
      axes.add(rows.axis(axis).repeat(starts));
    }
    axes.addAll(columns.axes());
    return new Pattern(
        new Tuples(AxisLists.join(rows.shape(), columns.shape()), axes, columns.count()));
  }
}
