package dev.tartan.array.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The local contraction of any mix of sparse and dense operands over a semiring.
 *
 * <p>The sparse operands are multiplied down to one ({@link SparseFactors}), and all dense ones are
 * fused around that ({@link FusedProduct}). Unstored entries take no part, so they annihilate even
 * NaN. A sparse result stores every entry that some product of stored entries reached.
 */
public final class SparseContraction {
  private final List<Term> terms;
  private final int[] output;
  private final Semiring semiring;
  private final Algebra algebra;
  private final @Nullable Mask mask;

  private SparseContraction(
      List<Term> terms, int[] output, Semiring semiring, Algebra algebra, @Nullable Mask mask) {
    this.terms = terms;
    this.output = output;
    this.semiring = semiring;
    this.algebra = algebra;
    this.mask = mask;
  }

  /**
   * Describes a contraction. Axes with the same label have the same extent.
   *
   * @param output distinct labels, each of which some operand has
   * @param dtype the type that the semiring computes in; operands are cast to it
   */
  public static SparseContraction of(
      List<? extends Term> terms, int[] output, Semiring semiring, DType dtype) {
    if (AxisLists.union(output).length != output.length
        || !AxisLists.containsAll(labelsOf(terms), output)) {
      throw new IllegalArgumentException(
          "the output labels " + Arrays.toString(output) + " repeat, or no operand has one");
    }
    requireEqualExtents(terms);
    return new SparseContraction(
        List.copyOf(terms), output.clone(), semiring, Algebra.of(semiring, dtype), null);
  }

  /** The same contraction, of which only the entries that a mask selects are wanted; null: all. */
  public SparseContraction masked(@Nullable Mask newMask) {
    if (newMask != null) {
      if (!AxisLists.containsAll(output, newMask.term().labels())) {
        throw new IllegalArgumentException("a mask has a label that the output lacks");
      }
      List<Term> all = new ArrayList<>(terms);
      all.add(newMask.term());
      requireEqualExtents(all);
    }
    return new SparseContraction(terms, output, semiring, algebra, newMask);
  }

  /** Computes a new dense result, with any strides. What nothing reached is the semiring's zero. */
  public Strided toDense() {
    try (MemoryScope scope = MemoryScope.open()) {
      return scope.keep(filter() == null ? fuse().toDense() : toSparse().toDense(algebra.zero()));
    }
  }

  /** Computes a sparse result, which may share arrays with the operands. */
  public SparseBlock toSparse() {
    return SparseBlock.scoped(
        () -> {
          Term.Sparse result = fuse().toSparse();
          Mask filter = filter();
          SparseBlock wanted = filter == null ? result.block() : filter.filter(result);
          return Term.of(wanted, result.labels()).ordered(output);
        });
  }

  /**
   * The mask, if it is applied to the finished result. A complement takes away no more entries than
   * it has, and a dense mask is as large as any result, so neither would save memory earlier.
   */
  private @Nullable Mask filter() {
    if (mask == null || mask.complemented()) {
      return mask;
    }
    boolean anySparse = terms.stream().anyMatch(Term.Sparse.class::isInstance);
    return mask.term() instanceof Term.Dense && anySparse ? mask : null;
  }

  private FusedProduct fuse() {
    List<Term.Sparse> sparse = new ArrayList<>();
    List<Term.Dense> dense = new ArrayList<>();
    for (Term term : terms) {
      switch (term.diagonal()) {
        case Term.Sparse(SparseBlock block, int[] labels) ->
            sparse.add(Term.of(block.convertedFor(algebra), labels));
        case Term.Dense array -> dense.add(array);
      }
    }
    if (mask != null && filter() == null) {
      sparse.add(mask.asFactor(one()));
    }
    if (sparse.isEmpty()) {
      Pattern point = new Pattern(new Tuples(new long[0], List.of(), 1));
      sparse.add(Term.of(new SparseBlock(point, one().toArray(1))));
    }
    Term.Sparse product =
        SparseFactors.multiply(sparse, AxisLists.union(output, labelsOf(dense)), algebra);
    return new FusedProduct(product, dense, output, algebra);
  }

  private Scalar one() {
    return Scalar.oneOf(semiring, algebra.dtype());
  }

  /** Every label that some term has. */
  static int[] labelsOf(List<? extends Term> terms) {
    int[] labels = {};
    for (Term term : terms) {
      labels = AxisLists.union(labels, term.labels());
    }
    return labels;
  }

  /** Kernels do not check their indices, so this is what keeps them inside their arrays. */
  private static void requireEqualExtents(List<? extends Term> terms) {
    Map<Integer, Long> extents = new HashMap<>();
    for (Term term : terms) {
      long[] shape = term.shape();
      int[] labels = term.labels();
      boolean fits = shape.length == labels.length;
      for (int axis = 0; fits && axis < shape.length; axis++) {
        long extent = shape[axis];
        fits = extents.computeIfAbsent(labels[axis], _ -> extent) == extent;
      }
      if (!fits) {
        throw new IllegalArgumentException(
            "shape %s does not fit labels %s, whose extents are %s"
                .formatted(Arrays.toString(shape), Arrays.toString(labels), extents));
      }
    }
  }
}
