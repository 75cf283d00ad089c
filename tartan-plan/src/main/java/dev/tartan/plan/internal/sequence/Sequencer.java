package dev.tartan.plan.internal.sequence;

import dev.tartan.plan.internal.order.ContractionOrder;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Labels;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Breaks an einsum into the products that local kernels compute. */
public final class Sequencer {
  private Sequencer() {}

  /**
   * The products in order; the result of product s has the id {@code operands.size() + s}.
   *
   * @param pattern a sparse mask that confines the last product
   * @param sparseResult whether the last product should be sparse, if its kernel is
   */
  public static List<Product> sequence(
      Equation equation,
      List<Term> operands,
      @Nullable Term pattern,
      boolean sparseResult,
      KernelCost cost) {
    Network network = new Network(equation, pattern, sparseResult, operands, List.of());
    if (operands.size() == 1) {
      return List.of(network.product(operands));
    }
    long sparseOperands = operands.stream().filter(Term::sparse).count();
    for (Term operand : operands) {
      // A lone sparse operand sums its own indices for free while its entries are walked.
      boolean sumsOnTheFly = operand.sparse() && sparseOperands == 1;
      if (operand.labels().hasRepeats() || (!sumsOnTheFly && hasOwnIndices(network, operand))) {
        network = network.after(network.product(List.of(operand)));
      }
    }
    Network pairwise = inDenseOrder(network);
    boolean allDense = sparseOperands == 0 && pattern == null;
    List<Product> found =
        (allDense ? pairwise : SparseOrder.improve(network, pairwise, cost)).done();
    List<Product> ordered = new ArrayList<>();
    appendDepthFirst(found.getLast(), found, operands.size(), ordered);
    return ordered;
  }

  /**
   * Appends the products that make a product's inputs, and then itself, numbered anew. In this
   * order few intermediates wait at once, and the executor's scopes nest. Returns the new id of its
   * result.
   */
  private static int appendDepthFirst(
      Product product, List<Product> found, int operands, List<Product> ordered) {
    List<Term> inputs = new ArrayList<>();
    for (Term input : product.inputs()) {
      int id = input.id();
      if (id >= operands) {
        id = appendDepthFirst(found.get(id - operands), found, operands, ordered);
      }
      inputs.add(new Term(id, input.labels(), input.sparse(), input.density()));
    }
    ordered.add(new Product(inputs, product.pattern(), product.output(), product.sparseOutput()));
    return operands + ordered.size() - 1;
  }

  /** Whether summing the indices that only this operand has would change its size. */
  private static boolean hasOwnIndices(Network network, Term operand) {
    return network.equation().size(operand.labels().minus(network.kept(List.of(operand)))) != 1;
  }

  private static Network inDenseOrder(Network start) {
    if (start.live().size() == 2) {
      return start.after(start.product(start.live()));
    }
    Equation equation = start.equation();
    int[][] labels =
        start.live().stream().map(Term::labels).map(Labels::toArray).toArray(int[][]::new);
    double[] extents =
        IntStream.range(0, equation.labelCount())
            .mapToDouble(label -> Math.max(1, start.extent(label)))
            .toArray();
    ContractionOrder order = ContractionOrder.find(labels, equation.output().toArray(), extents);
    List<Term> terms = new ArrayList<>(start.live());
    Network network = start;
    for (ContractionOrder.Pair pair : order.pairs()) {
      List<Term> inputs = List.of(terms.get(pair.left()), terms.get(pair.right()));
      network = network.after(network.product(inputs));
      terms.add(network.live().getLast());
    }
    return network;
  }
}
