package dev.tartan.plan;

import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.program.Program;
import dev.tartan.plan.internal.tiled.TiledProgram;

/**
 * How an einsum will be computed, and what that should cost.
 *
 * <p>A plan is an immutable value that holds no data, and is the same on every rank. No method is
 * collective. {@code toString()} is a table of its steps and their stages, for people to read. The
 * figures are predictions; those that concern sparse tensors rest on estimated densities.
 */
public sealed interface Plan permits Program, TiledProgram {
  /**
   * Returns the arithmetic operations of all steps, counted as opt_einsum does: 2mnk for a dense
   * matrix product. A sparse step counts only the products that it forms.
   */
  double flops();

  /** Returns the predicted time: the sum of all stages, each on its slowest rank. */
  double seconds();

  /** Returns the sum over all stages of the most bytes that one rank receives. */
  long maxBytesReceivedPerRank();

  /**
   * Returns the most off-heap memory that one rank needs at any moment, beyond the operands. It
   * covers moved copies, buffers, intermediates and the result.
   */
  long peakBytesPerRank();

  /** Returns the distribution that the result will have. */
  Distribution distribution();

  /** Returns the plan as one JSON object, with the figures above and an array of {@code steps}. */
  String toJson();
}
