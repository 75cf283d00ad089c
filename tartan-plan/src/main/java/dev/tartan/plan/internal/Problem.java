package dev.tartan.plan.internal;

import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.cost.Arithmetic;
import dev.tartan.plan.internal.cost.Costs;
import dev.tartan.plan.internal.cost.Machine;
import dev.tartan.plan.internal.cost.Storage;
import dev.tartan.plan.internal.mapping.Spread;
import dev.tartan.plan.internal.spec.Equation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every input of the planner. All ranks must agree on all of it.
 *
 * @param memoryBytes what each rank may allocate, beyond the operands
 */
public record Problem(
    Equation equation,
    List<Storage> operands,
    Arithmetic arithmetic,
    Output output,
    Machine machine,
    long memoryBytes) {

  /** How the caller wants the result stored. */
  public enum Format {
    /** As follows from the kinds of the operands. */
    NATURAL,
    DENSE,
    SPARSE;

    /** Whether a result is sparse. That depends on the operands' kinds, never on their density. */
    public boolean isSparse(
        Equation equation, List<Boolean> sparse, boolean hasDenseAddend, boolean hasPattern) {
      if (this != NATURAL) {
        return this == SPARSE;
      }
      if (equation.written().count() == 0 || hasDenseAddend) {
        return false;
      }
      for (int operand = 0; operand < sparse.size(); operand++) {
        if (sparse.get(operand) && equation.carriesOutput(operand)) {
          return true;
        }
      }
      return hasPattern || !sparse.contains(false);
    }
  }

  /**
   * What is asked of the result.
   *
   * @param distribution where it must lie; if null, where the addend does or the planner likes
   * @param complemented whether the mask selects where it is zero
   */
  public record Output(
      Format format,
      @Nullable Distribution distribution,
      @Nullable Storage addend,
      @Nullable Storage mask,
      boolean complemented) {

    /** Just the product, wherever it falls. */
    public static final Output PLAIN = new Output(Format.NATURAL, null, null, null, false);

    /** Whether the mask is sparse and only its entries can be in the product. */
    public boolean hasPattern() {
      return mask != null && mask.sparse() && !complemented;
    }

    /** Where the result must lie, if anywhere. */
    public @Nullable Distribution target() {
      return distribution != null || addend == null ? distribution : addend.distribution();
    }
  }

  /** A product with no options, within the machine's own budget. */
  public static Problem plain(
      Equation equation, List<Storage> operands, Arithmetic arithmetic, Machine machine) {
    return new Problem(
        equation, operands, arithmetic, Output.PLAIN, machine, defaultBudget(operands, machine));
  }

  /** What the machine has left for each rank beside the operands, of which some may be one. */
  public static long defaultBudget(List<Storage> operands, Machine machine) {
    double held = operands.stream().distinct().mapToDouble(Storage::shardBytes).sum();
    return Math.max(0, machine.memoryBytes() - (long) held);
  }

  /**
   * As {@link #defaultBudget}, for operands that exist. Those that the machine's memory cannot hold
   * lie outside it, as a mapped file does, and take none of it.
   */
  public static long budgetBesideExisting(List<Storage> operands, Machine machine) {
    long left = machine.memoryBytes();
    for (double bytes :
        operands.stream().distinct().mapToDouble(Storage::shardBytes).sorted().toArray()) {
      left -= bytes < (double) left ? (long) bytes : 0;
    }
    return left;
  }

  /** The same problem with another budget. */
  public Problem within(long bytes) {
    return new Problem(equation, operands, arithmetic, output, machine, bytes);
  }

  /** The same problem on a machine with other costs. */
  public Problem at(Costs costs) {
    Machine other = new Machine(machine.ranks(), machine.threads(), machine.memoryBytes(), costs);
    return new Problem(equation, operands, arithmetic, output, other, memoryBytes);
  }

  /** Whether the result is sparse. */
  public boolean hasSparseResult() {
    List<Boolean> sparse = operands.stream().map(Storage::sparse).toList();
    return output.format().isSparse(equation, sparse, hasDenseAddend(), output.hasPattern());
  }

  /** Whether the last step should keep its output sparse, if its kernel is. */
  boolean wantsSparseProduct() {
    return keepsSparse() && equation.output().count() > 0;
  }

  /** Whether the result is sparse already before the addend joins it. */
  public boolean keepsSparse() {
    return hasSparseResult() && !hasDenseAddend();
  }

  /** How a product that lies so gets the result's axes; null if it has them. */
  @Nullable Spread spread(Distribution product) {
    if (!equation.spreads()) {
      return null;
    }
    Distribution target = output.target();
    return target == null ? Spread.from(equation, product) : Spread.toward(equation, target);
  }

  /** Where the product must lie, if anywhere. */
  @Nullable Distribution productTarget() {
    Distribution target = output.target();
    return target != null && equation.spreads()
        ? Spread.toward(equation, target).product()
        : target;
  }

  private boolean hasDenseAddend() {
    Storage addend = output.addend();
    return addend != null && !addend.sparse();
  }
}
