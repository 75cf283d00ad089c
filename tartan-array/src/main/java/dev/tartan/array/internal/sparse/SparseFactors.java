package dev.tartan.array.internal.sparse;

import java.util.ArrayList;
import java.util.List;

/** Multiplies several sparse operands down to one, two or three at a time. */
final class SparseFactors {
  /**
   * Two operands to multiply next, and a third if it carries every label that their product keeps.
   *
   * @param kept the labels of the two that are still needed afterwards
   */
  @SuppressWarnings("ArrayRecordComponent") // Steps are neither compared nor changed.
  private record Step(int left, int right, int sampler, int[] kept, int merit) {}

  private static final int NONE = -1;

  private final List<Term.Sparse> terms;
  private final int[] needed;
  private final Algebra algebra;

  private SparseFactors(List<Term.Sparse> terms, int[] needed, Algebra algebra) {
    this.terms = new ArrayList<>(terms);
    this.needed = needed;
    this.algebra = algebra;
  }

  /** The product, which keeps at least the needed labels. Others may be left to sum over. */
  static Term.Sparse multiply(List<Term.Sparse> terms, int[] needed, Algebra algebra) {
    if (terms.size() == 1) {
      return terms.getFirst();
    }
    SparseFactors factors = new SparseFactors(terms, needed, algebra);
    while (factors.terms.size() > 1) {
      factors.sumPrivateLabels();
      factors.take(factors.bestStep());
    }
    return factors.terms.getFirst();
  }

  private void sumPrivateLabels() {
    for (int t = 0; t < terms.size(); t++) {
      Term.Sparse term = terms.get(t);
      int[] kept = AxisLists.common(term.labels(), labelsOutside(t, t));
      if (kept.length < term.labels().length) {
        terms.set(t, new FusedProduct(term, List.of(), kept, algebra).toSparse());
      }
    }
  }

  private int[] labelsOutside(int left, int right) {
    int[] labels = needed;
    for (int t = 0; t < terms.size(); t++) {
      labels = t == left || t == right ? labels : AxisLists.union(labels, terms.get(t).labels());
    }
    return labels;
  }

  private Step bestStep() {
    Step best = step(0, 1);
    for (int right = 2; right < terms.size(); right++) {
      for (int left = 0; left < right; left++) {
        Step step = step(left, right);
        best = step.merit() > best.merit() ? step : best;
      }
    }
    return best;
  }

  /** A sampled product beats any other, most of all one that needs no operand transposed. */
  private Step step(int left, int right) {
    int[] leftLabels = terms.get(left).labels();
    int[] rightLabels = terms.get(right).labels();
    int[] all = AxisLists.union(leftLabels, rightLabels);
    int[] kept = AxisLists.common(labelsOutside(left, right), all);
    int[] summed = AxisLists.without(all, kept);
    int shared = AxisLists.common(leftLabels, rightLabels).length;
    for (int t = 0; t < terms.size() && summed.length > 0; t++) {
      if (t != left && t != right && AxisLists.containsAll(terms.get(t).labels(), kept)) {
        int inOrder = endsWith(leftLabels, summed) + endsWith(rightLabels, summed);
        return new Step(left, right, t, kept, Integer.MAX_VALUE - 2 + inOrder);
      }
    }
    return new Step(left, right, NONE, kept, shared);
  }

  private static int endsWith(int[] labels, int[] last) {
    return AxisLists.indexOf(labels, last[0]) == labels.length - last.length ? 1 : 0;
  }

  private void take(Step step) {
    Term.Sparse left = terms.get(step.left());
    Term.Sparse right = terms.get(step.right());
    if (step.sampler() == NONE) {
      terms.set(step.left(), PairProduct.of(left, right, step.kept(), algebra));
      terms.remove(step.right());
    } else {
      terms.set(step.sampler(), SampledProduct.of(left, right, terms.get(step.sampler()), algebra));
      terms.remove(step.right());
      terms.remove(step.left());
    }
  }
}
