package dev.tartan.array.internal.records;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Grouping;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Pairing;
import dev.tartan.array.internal.sparse.Pattern;
import dev.tartan.array.internal.sparse.Patterns;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.Term;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The local contraction of dense and sparse operands over a semiring of records. Operands are
 * multiplied two at a time, sparse ones first. The terms of each sum are added in the order of
 * their indices, whatever the threads.
 */
public final class RecordContraction {
  private final Operators ring;
  private final RecordKernels.Loops loops;
  private final List<Scalar> zeros;

  public RecordContraction(Operators ring) {
    this.ring = ring;
    this.loops = RecordKernels.loops(ring);
    this.zeros = ring.zeros();
  }

  /**
   * Contracts operands that are each a term for every field. The caller has a scope open.
   *
   * @param sparse whether the result should be sparse, if some operand is
   */
  public List<Term> of(List<List<Term>> operands, int[] output, boolean sparse) {
    List<RecordTerm> rest = new ArrayList<>(operands.stream().map(RecordTerm::of).toList());
    rest.sort(Comparator.comparing(term -> term.pattern() == null));
    RecordTerm product = rest.removeFirst();
    while (!rest.isEmpty()) {
      RecordTerm next = rest.removeFirst();
      int[] needed = rest.stream().map(RecordTerm::labels).reduce(output, AxisLists::union);
      RecordTerm x = sum(product, AxisLists.union(needed, next.labels()));
      RecordTerm y = sum(next, AxisLists.union(needed, product.labels()));
      product = multiply(x, y, AxisLists.common(needed, AxisLists.union(x.labels(), y.labels())));
    }
    RecordTerm result = sum(product, output);
    return (sparse ? result : dense(result)).ordered(output).terms();
  }

  private RecordTerm dense(RecordTerm term) {
    Pattern pattern = term.pattern();
    if (pattern == null) {
      return term;
    }
    List<Strided> fields = new ArrayList<>();
    for (Strided values : term.fields()) {
      fields.add(new SparseBlock(pattern, values).toDense(zeros.get(fields.size())));
    }
    return new RecordTerm(term.labels(), null, fields);
  }

  /** Sums over the labels that are not needed. */
  private RecordTerm sum(RecordTerm term, int[] needed) {
    int[] kept = AxisLists.common(term.labels(), needed);
    if (kept.length == term.labels().length) {
      return term;
    }
    Rows rows = Rows.of(term, kept);
    List<Strided> sums = zeros(rows.shape(new long[0]));
    long[] out = RecordKernels.addresses(sums);
    long[] x = rows.term.addresses();
    RecordKernels.inRanges(
        rows.count,
        rows.meanLength(),
        (from, to) -> {
          for (long row = from; row < to; row++) {
            loops.fold(ring, out, row, x, rows.start(row), rows.start(row + 1));
          }
        });
    return new RecordTerm(kept, rows.occupied, sums);
  }

  /** Every label that is not kept is in both, and {@code y} is sparse only if {@code x} is. */
  private RecordTerm multiply(RecordTerm x, RecordTerm y, int[] kept) {
    if (y.pattern() != null) {
      return bySparse(x, y, kept);
    }
    int[] batch = AxisLists.common(AxisLists.common(x.labels(), y.labels()), kept);
    int[] rowLabels =
        AxisLists.common(
            x.pattern() == null ? AxisLists.union(batch, x.labels()) : x.labels(), kept);
    Rows rows = Rows.of(x, rowLabels);
    int[] shared = AxisLists.common(rows.term.labels(), y.labels());
    int[] free = AxisLists.without(y.labels(), shared);
    long run = y.size(free);
    List<Strided> sums = zeros(rows.shape(y.extents(free)));
    long[] out = RecordKernels.addresses(sums);
    long[] xs = rows.term.addresses();
    long[] ys = y.ordered(AxisLists.union(shared, free)).addresses();
    Pattern entries = rows.term.pattern();
    Indices picks =
        entries == null ? null : entries.linear(AxisLists.positions(rows.term.labels(), shared));
    long rowsInBatch = x.size(AxisLists.without(rowLabels, batch));
    RecordKernels.inRanges(
        rows.count,
        rows.meanLength() * run,
        (from, to) -> {
          for (long row = from; row < to; row++) {
            long first = rows.start(row);
            long length = rows.start(row + 1) - first;
            for (long k = 0; k < length; k++) {
              long pick = picks != null ? picks.get(first + k) : row / rowsInBatch * length + k;
              loops.addRun(ring, out, row * run, xs, first + k, ys, pick * run, run);
            }
          }
        });
    Pattern pattern =
        rows.occupied == null
            ? null
            : Patterns.surround(new long[0], rows.occupied, y.extents(free));
    return new RecordTerm(AxisLists.union(rowLabels, free), pattern, sums);
  }

  private RecordTerm bySparse(RecordTerm x, RecordTerm y, int[] kept) {
    Pairing pairing =
        Pairing.of((Term.Sparse) x.terms().getFirst(), (Term.Sparse) y.terms().getFirst(), kept);
    SparseBlock product = pairing.product().block();
    List<Strided> sums = zeros(product.entries());
    long[] out = RecordKernels.addresses(sums);
    long[] left = (pairing.swapped() ? y : x).addresses();
    long[] right = (pairing.swapped() ? x : y).addresses();
    MemoryScope.asUser(
        () -> {
          pairing.eachRow(
              (row, slots) ->
                  RecordKernels.unchecked(
                      () -> loops.addRow(ring, out, left, right, pairing, row, slots)));
          return null;
        });
    return new RecordTerm(pairing.product().labels(), product.pattern(), sums);
  }

  private List<Strided> zeros(long... shape) {
    List<Strided> fields = ring.type().allocate(shape);
    for (int field = 0; field < fields.size(); field++) {
      fields.get(field).copyFrom(zeros.get(field).toArray());
    }
    return fields;
  }

  /**
   * A term as a matrix whose row is its leading axes.
   *
   * @param occupied the rows of a sparse term that have entries; only those are numbered
   */
  private record Rows(
      RecordTerm term,
      int axes,
      long count,
      @Nullable Pattern occupied,
      @Nullable Indices starts,
      long meanLength) {
    static Rows of(RecordTerm given, int[] labels) {
      RecordTerm term = given.ordered(AxisLists.union(labels, given.labels()));
      Pattern pattern = term.pattern();
      if (pattern == null) {
        return new Rows(
            term,
            labels.length,
            term.size(labels),
            null,
            null,
            term.size(AxisLists.without(term.labels(), labels)));
      }
      Grouping groups = pattern.groupBy(AxisLists.range(0, labels.length));
      long count = groups.keys().count();
      return new Rows(
          term,
          labels.length,
          count,
          groups.keys(),
          groups.starts(),
          pattern.count() / Math.max(1, count));
    }

    long start(long row) {
      return starts == null ? row * meanLength : starts.get(row);
    }

    /** The shape of a field that holds a box of these extents for each row. */
    long[] shape(long[] box) {
      return occupied == null
          ? AxisLists.join(term.extents(Arrays.copyOf(term.labels(), axes)), box)
          : new long[] {AxisLists.product(count, AxisLists.product(box))};
    }
  }
}
