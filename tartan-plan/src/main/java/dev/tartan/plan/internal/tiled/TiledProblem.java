package dev.tartan.plan.internal.tiled;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.tiles.Tiling;
import dev.tartan.plan.internal.cost.Machine;
import dev.tartan.plan.internal.spec.Spec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that the plan of an einsum with tiled factors depends on.
 *
 * @param adds whether a tensor is added to the product
 * @param dense whether the result must be dense
 * @param target where it must then lie, if anywhere
 * @param fixedOrder whether the order of each sum must not depend on the ranks and threads
 * @param memoryBytes what each rank may use beyond the operands
 */
public record TiledProblem(
    Spec spec,
    List<Factor> factors,
    int elementBytes,
    boolean adds,
    boolean dense,
    @Nullable Distribution target,
    boolean fixedOrder,
    Machine machine,
    long memoryBytes) {

  /**
   * One operand.
   *
   * @param tiling null if it is dense
   * @param identity the position of the first operand that is the same tensor
   */
  public record Factor(
      @Nullable Tiling tiling,
      Distribution distribution,
      boolean complex,
      boolean needsCast,
      int identity) {}
}
