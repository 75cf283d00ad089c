package dev.tartan.array.internal.records;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Grouping;
import dev.tartan.array.internal.sparse.Pattern;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.Term;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operand of a contraction over records, with a distinct label for each axis.
 *
 * @param pattern where a sparse one's entries lie; null if it is dense
 * @param fields the elements of each field, or else the values of its entries
 */
@SuppressWarnings("ArrayRecordComponent") // Terms are neither compared nor changed.
record RecordTerm(int[] labels, @Nullable Pattern pattern, List<Strided> fields) {
  /** Joins fields that have the same labels and entries, and takes any diagonal. */
  static RecordTerm of(List<Term> given) {
    List<Term> terms = given.stream().map(Term::diagonal).toList();
    List<Strided> fields =
        terms.stream()
            .map(
                term ->
                    term instanceof Term.Sparse sparse
                        ? sparse.block().values()
                        : ((Term.Dense) term).array())
            .toList();
    Term first = terms.getFirst();
    return new RecordTerm(
        first.labels(),
        first instanceof Term.Sparse sparse ? sparse.block().pattern() : null,
        fields);
  }

  /** A term for each field. */
  List<Term> terms() {
    return fields.stream()
        .<Term>map(
            field ->
                pattern == null
                    ? Term.of(field, labels)
                    : Term.of(new SparseBlock(pattern, field), labels))
        .toList();
  }

  long[] extents(int[] wanted) {
    long[] shape = pattern == null ? fields.getFirst().shape() : pattern.tuples().shape();
    return AxisLists.extents(shape, AxisLists.positions(labels, wanted));
  }

  long size(int[] wanted) {
    return AxisLists.product(extents(wanted));
  }

  /** The term with its axes in the order of {@code wanted}, which has all its labels. */
  RecordTerm ordered(int[] wanted) {
    int[] axes = AxisLists.positions(labels, wanted);
    if (pattern == null) {
      return new RecordTerm(
          wanted, null, fields.stream().map(field -> field.transpose(axes)).toList());
    }
    Grouping sorted = pattern.groupBy(axes);
    return new RecordTerm(wanted, sorted.keys(), fields.stream().map(sorted::arrange).toList());
  }

  /** The addresses of the fields, made contiguous in the caller's scope. */
  long[] addresses() {
    return RecordKernels.addresses(RecordKernels.contiguous(fields));
  }
}
