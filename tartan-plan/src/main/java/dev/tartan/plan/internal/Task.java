package dev.tartan.plan.internal;

import dev.tartan.plan.internal.mapping.Operand;
import dev.tartan.plan.internal.sequence.Product;
import java.util.List;

/**
 * A product that is ready to be mapped, since it is known where its inputs lie.
 *
 * @param inputs those of the product, and last the mask if this product applies it
 * @param heldBytes the intermediates that are alive, these inputs among them
 */
record Task(
    Problem problem,
    Product product,
    List<Operand> inputs,
    int resultId,
    boolean last,
    double heldBytes,
    Outlook outlook) {

  Task of(Problem other) {
    return new Task(other, product, inputs, resultId, last, heldBytes, outlook);
  }

  double extent(int label) {
    return (double) problem.equation().extent(label);
  }
}
