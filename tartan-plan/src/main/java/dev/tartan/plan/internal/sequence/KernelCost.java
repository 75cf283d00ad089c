package dev.tartan.plan.internal.sequence;

import dev.tartan.plan.internal.cost.Arithmetic;
import dev.tartan.plan.internal.cost.Cost;
import dev.tartan.plan.internal.cost.Machine;
import dev.tartan.plan.internal.spec.Labels;
import java.util.List;
import java.util.function.IntToDoubleFunction;

/** The time and the workspace of the local kernel for a product with given extents. */
public record KernelCost(Machine machine, Arithmetic arithmetic) {
  private static final double PACKING_BYTES_PER_THREAD = 8 << 20;
  private static final double OUTPUT_BLOCK_BYTES_PER_THREAD = 24 << 20;
  // Sorting the entries by other axes, or collecting them before their number is known.
  private static final double SPARSE_WORK_BYTES_PER_ENTRY = 48;

  // Positions in the dense factors, and values that one of them has scaled.
  private static final double SPARSE_WALK_BYTES_PER_ENTRY = 16;

  /** Arithmetic and memory traffic, on one rank. */
  public double seconds(Product product, IntToDoubleFunction extent) {
    double denseBytes = denseInputBytes(product, extent);
    if (!product.sparseOutput()) {
      denseBytes += product.output().size(extent) * arithmetic.elementBytes();
    }
    double seconds = machine.seconds(Cost.CALL, 1) + machine.seconds(Cost.MEMORY_BYTE, denseBytes);
    List<Term> drivers = product.drivers();
    if (drivers.isEmpty()) {
      return seconds + machine.seconds(Cost.FLOP, product.flops(extent) * arithmetic.flopCost());
    }
    // Only the smallest sparse term is walked in full; it leads to the rows of the others.
    double walked = drivers.stream().mapToDouble(term -> entries(term, extent)).min().orElse(0);
    seconds += machine.seconds(Cost.SPARSE_ENTRY, walked + outputEntries(product, extent));
    return seconds
        + (drivers.size() == 1
            ? machine.seconds(Cost.SPARSE_FLOP, product.flops(extent))
            : machine.seconds(Cost.SPARSE_PRODUCT, product.visits(extent)));
  }

  /** The memory that the kernel needs beyond its inputs and its output. */
  public double scratchBytes(Product product, IntToDoubleFunction extent) {
    double inputBytes = denseInputBytes(product, extent);
    if (product.drivers().isEmpty()) {
      return product.inputs().size() > 1
          ? packingBytes(inputBytes + product.output().size(extent) * arithmetic.elementBytes())
          : 0;
    }
    double bytes = inputBytes + outputEntries(product, extent) * SPARSE_WORK_BYTES_PER_ENTRY;
    for (Term driver : product.drivers()) {
      bytes +=
          entries(driver, extent)
              * (isWalkedAsStored(product)
                  ? SPARSE_WALK_BYTES_PER_ENTRY
                  : SPARSE_WORK_BYTES_PER_ENTRY);
    }
    // Dense rows need a pointer each, even if they have no entries.
    Labels rows =
        product
            .output()
            .filter(label -> product.drivers().stream().anyMatch(d -> d.labels().contains(label)));
    return bytes + (product.sparseOutput() ? 0 : rows.size(extent) * Long.BYTES);
  }

  /** Blocks of the operands and of the output are copied, with some padding. */
  private double packingBytes(double tensorBytes) {
    double outputBlocks =
        Math.min(tensorBytes / 8, OUTPUT_BLOCK_BYTES_PER_THREAD * machine.threads());
    return Math.min(
        1.25 * tensorBytes, PACKING_BYTES_PER_THREAD * machine.threads() + outputBlocks);
  }

  /** Whether the one sparse input has the output's labels first, so that nothing is sorted. */
  private static boolean isWalkedAsStored(Product product) {
    Labels labels = product.drivers().getFirst().labels();
    return product.drivers().size() == 1
        && product.pattern() == null
        && labels.filter(product.output()::contains).union(labels).equals(labels);
  }

  private double denseInputBytes(Product product, IntToDoubleFunction extent) {
    double elements = 0;
    for (Term input : product.inputs()) {
      elements += input.sparse() ? 0 : entries(input, extent);
    }
    return elements * arithmetic.elementBytes();
  }

  private static double outputEntries(Product product, IntToDoubleFunction extent) {
    return product.sparseOutput() ? entries(product.result(0, extent), extent) : 0;
  }

  private static double entries(Term term, IntToDoubleFunction extent) {
    return term.labels().size(extent) * term.density();
  }
}
