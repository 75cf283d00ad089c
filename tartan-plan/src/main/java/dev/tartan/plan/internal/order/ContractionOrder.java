package dev.tartan.plan.internal.order;

import java.util.List;

/**
 * An order of pairwise contractions. Operands are numbered from 0, and step {@code s} makes the
 * tensor numbered {@code operands + s}.
 *
 * @param flops as opt_einsum counts them: a step's index space, twice if it sums an index
 * @param largestIntermediate the most elements that any step makes
 */
public record ContractionOrder(List<Pair> pairs, double flops, double largestIntermediate) {

  /** The two tensors that one step contracts. */
  public record Pair(int left, int right) {}

  /**
   * Returns the order of fewest flops for up to 12 operands, and the best that a seeded search
   * finds for more. The same arguments give the same order on every machine.
   */
  public static ContractionOrder find(
      int[][] operandLabels, int[] outputLabels, double[] extentByLabel) {
    return new OrderSearch(new Network(operandLabels, outputLabels, extentByLabel)).run().toOrder();
  }
}
