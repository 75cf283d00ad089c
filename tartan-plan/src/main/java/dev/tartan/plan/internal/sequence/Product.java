package dev.tartan.plan.internal.sequence;

import dev.tartan.plan.internal.spec.Labels;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * One call of a local kernel: one or two terms, or several fused around a sparse one.
 *
 * <p>Sizes are estimated as if the entries of different terms fell independently. Every estimate
 * takes the extents as an argument, so that it serves for the whole product and for a rank's part.
 *
 * @param inputs of three sparse terms, the last carries the labels that the first two keep
 * @param pattern a sparse mask outside whose entries nothing is computed
 */
public record Product(
    List<Term> inputs, @Nullable Term pattern, Labels output, boolean sparseOutput) {

  /** Every label of the inputs, once. */
  public Labels labels() {
    Labels all = Labels.NONE;
    for (Term input : inputs) {
      all = all.union(input.labels());
    }
    return all;
  }

  /** The labels that are summed over. */
  public Labels summed() {
    return labels().minus(output);
  }

  /** The sparse terms whose entries the kernel walks; none if it is a dense kernel. */
  public List<Term> drivers() {
    List<Term> sparse = inputs.stream().filter(Term::sparse).toList();
    return sparse.isEmpty() && pattern != null ? List.of(pattern) : sparse;
  }

  /** The combinations of indices that the kernel visits. */
  public double visits(IntToDoubleFunction extent) {
    List<Term> drivers = drivers();
    return labels().size(extent) * overlap(drivers.subList(0, Math.min(2, drivers.size())));
  }

  /** The operations, counted as opt_einsum does. */
  public double flops(IntToDoubleFunction extent) {
    return visits(extent) * (Math.max(1, inputs.size() - 1) + (summed().count() > 0 ? 1 : 0));
  }

  /** The share of the output's elements that some product reaches. */
  public double outputDensity(IntToDoubleFunction extent) {
    List<Term> sparse = inputs.stream().filter(Term::sparse).toList();
    List<Term> inner = sparse.stream().filter(t -> !output.containsAll(t.labels())).toList();
    List<Term> outer = sparse.stream().filter(t -> output.containsAll(t.labels())).toList();
    // Densities are shares of sizes that stop growing, so the chances stop with them.
    double mostChances = Labels.LARGEST_SIZE / Math.max(1, output.size(extent));
    double chances =
        Math.min(mostChances, new Product(inner, null, output, true).summed().size(extent));
    double each = overlap(inner);
    double reached = each >= 1 ? 1 : -Math.expm1(chances * Math.log1p(-each));
    // Real patterns are correlated, so the sparsest bound is safer than their product.
    return Math.min(reached, Math.min(overlap(outer), pattern == null ? 1 : pattern.density()));
  }

  /** The result as a term. */
  public Term result(int id, IntToDoubleFunction extent) {
    return new Term(id, output, sparseOutput, sparseOutput ? outputDensity(extent) : 1);
  }

  /** The chance that all these terms store an entry at one combination of indices. */
  private static double overlap(List<Term> terms) {
    if (terms.size() == 2 && terms.get(0).labels().sameSet(terms.get(1).labels())) {
      return Math.min(terms.get(0).density(), terms.get(1).density());
    }
    double chance = 1;
    for (Term term : terms) {
      chance *= term.density();
    }
    return chance;
  }
}
