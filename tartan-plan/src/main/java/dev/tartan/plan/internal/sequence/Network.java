package dev.tartan.plan.internal.sequence;

import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Labels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The terms that are still to be multiplied, and the products that led to them. Immutable.
 *
 * @param pattern a sparse mask that confines the last product
 * @param sparseResult whether the last product should be sparse, if its kernel is
 */
record Network(
    Equation equation,
    @Nullable Term pattern,
    boolean sparseResult,
    List<Term> live,
    List<Product> done) {

  // Above this, a dense intermediate is faster and hardly larger.
  private static final double DENSEST_SPARSE_INTERMEDIATE = 0.05;
  private static final double MUCH_LARGER = 16;

  double extent(int label) {
    return (double) equation.extent(label);
  }

  /** The id that the next product's result gets. */
  int nextId() {
    return equation.operandCount() + done.size();
  }

  /** The labels of {@code inputs} that the output or some other term still needs. */
  Labels kept(List<Term> inputs) {
    // A sparse term's order comes first, since its kernel then writes the output without sorting.
    Labels all = Labels.NONE;
    for (Term input : inputs.stream().sorted(Comparator.comparing(t -> !t.sparse())).toList()) {
      all = all.union(input.labels());
    }
    if (inputs.size() == 2 && inputs.stream().noneMatch(Term::sparse)) {
      all = denseOrder(inputs.get(0).labels(), inputs.get(1).labels());
    }
    return all.filter(label -> isNeededOutside(inputs, label));
  }

  /** A much larger input keeps its order, and so its long runs; otherwise batch labels lead. */
  private Labels denseOrder(Labels first, Labels second) {
    if (equation.size(first) > equation.size(second)) {
      return denseOrder(second, first);
    }
    boolean lopsided = equation.size(first) * MUCH_LARGER <= equation.size(second);
    return (lopsided ? first.minus(second) : first.filter(second::contains).union(first))
        .union(second);
  }

  private boolean isNeededOutside(List<Term> inputs, int label) {
    for (Term term : live) {
      if (term.labels().contains(label) && !inputs.contains(term)) {
        return true;
      }
    }
    return equation.output().contains(label);
  }

  /** The product of some live terms, which is the last one if it takes them all. */
  Product product(List<Term> inputs) {
    boolean anySparse = inputs.stream().anyMatch(Term::sparse);
    if (inputs.size() == live.size()) {
      boolean sparse = sparseResult && (anySparse || pattern != null);
      return new Product(inputs, pattern, equation.output(), sparse);
    }
    Labels output = kept(inputs);
    Product sparse = new Product(inputs, null, output, true);
    boolean staysSparse =
        anySparse
            && output.count() > 0
            && (inputs.stream().allMatch(Term::sparse)
                || inputs.stream().anyMatch(t -> t.sparse() && t.labels().sameSet(output))
                || sparse.outputDensity(this::extent) <= DENSEST_SPARSE_INTERMEDIATE);
    return staysSparse ? sparse : new Product(inputs, null, output, false);
  }

  /** The network after a product. */
  Network after(Product product) {
    List<Term> rest = new ArrayList<>(live);
    rest.removeAll(product.inputs());
    rest.add(product.result(nextId(), this::extent));
    List<Product> products = new ArrayList<>(done);
    products.add(product);
    return new Network(equation, pattern, sparseResult, rest, products);
  }
}
