package dev.tartan.plan.internal;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.plan.internal.cost.Freedom;
import dev.tartan.plan.internal.cost.Storage;
import dev.tartan.plan.internal.mapping.Operand;
import dev.tartan.plan.internal.mapping.Segments;
import dev.tartan.plan.internal.sequence.Product;
import dev.tartan.plan.internal.spec.Labels;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

  /** Whether sums may be cut anywhere, over ranks or rounds. */
  boolean cutsSums() {
    return problem.arithmetic().freedom().cutsSums();
  }

  @Nullable Segments segments() {
    return problem.arithmetic().freedom() == Freedom.SEGMENTS
        ? Segments.of(problem.equation(), product)
        : null;
  }

  /** The labels that a mapping may cut. */
  Labels cuttable() {
    Segments segments = segments();
    return product
        .labels()
        .filter(
            label ->
                cutsSums()
                    || product.output().contains(label)
                    || (segments != null && segments.label() == label));
  }

  /** The product's output, or a partial sum of it, with this share of its elements stored. */
  Storage output(Distribution distribution, double density) {
    int elementBytes = problem.arithmetic().elementBytes();
    double elements = Math.min(Labels.LARGEST_SIZE, Distributions.elements(distribution));
    return product.sparseOutput()
        ? Storage.sparse(distribution, elementBytes, elements * density)
        : Storage.dense(distribution, elementBytes, false);
  }

  double extent(int label) {
    return (double) problem.equation().extent(label);
  }
}
