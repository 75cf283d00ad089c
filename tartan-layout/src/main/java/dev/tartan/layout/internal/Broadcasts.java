package dev.tartan.layout.internal;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Decides where an elementwise operation on differently distributed operands takes place. */
public final class Broadcasts {
  private static final Comparator<Candidate> BEST_FIRST =
      Comparator.comparingDouble(Candidate::cost)
          .thenComparing(Candidate::stretched)
          .thenComparingInt(candidate -> Distributions.replicas(candidate.result))
          .thenComparingInt(candidate -> Distributions.firstCutAxis(candidate.result))
          .thenComparingDouble(candidate -> Distributions.largestShard(candidate.result));

  private record Candidate(Distribution result, double cost, boolean stretched) {}

  private Broadcasts() {}

  /**
   * The distribution of the result: that of the split operand for which the others move least.
   *
   * <p>Among plain splits, least means the fewest elements in the operands that move; on meshes,
   * the fewest bytes received. Ties go to the lower axis, then to the better balance, then to the
   * earlier operand.
   */
  public static Distribution result(List<Distribution> operands, int[] elementBytes) {
    long[] shape = shape(operands);
    boolean plain =
        operands.stream().allMatch(operand -> operand.isReplicated() || isPlain(operand));
    Candidate best = null;
    for (Distribution stays : operands) {
      if (stays.isReplicated()) {
        continue;
      }
      Distribution result = stretch(stays, shape);
      double cost = 0;
      for (int i = 0; i < operands.size(); i++) {
        Distribution operand = operands.get(i);
        Distribution needed = operand(result, operand.shape());
        if (!operand.isReplicated() && !operand.equals(needed)) {
          cost +=
              plain
                  ? Distributions.elements(operand)
                  : TransferCost.totalReceived(operand, needed) * elementBytes[i];
        }
      }
      Candidate candidate =
          new Candidate(result, cost, !stays.equals(operand(result, stays.shape())));
      if (best == null || BEST_FIRST.compare(candidate, best) < 0) {
        best = candidate;
      }
    }
    return best == null ? Distribution.replicated(operands.getFirst().mesh(), shape) : best.result;
  }

  /** How an operand of this shape must lie for its shards to broadcast against the result's. */
  public static Distribution operand(Distribution result, long[] shape) {
    List<Placement> placements = new ArrayList<>();
    for (int axis = 0; axis < shape.length; axis++) {
      Placement placement = result.placement(axis + result.ndim() - shape.length);
      placements.add(placement.extent() == shape[axis] ? placement : Placement.whole(shape[axis]));
    }
    return Distribution.of(result.mesh(), placements);
  }

  /** The operand's distribution at a broadcast shape; a cut axis that grows gets even blocks. */
  public static Distribution stretch(Distribution operand, long[] shape) {
    Distribution result = operand;
    for (int axis = shape.length - operand.ndim() - 1; axis >= 0; axis--) {
      result = Distributions.insertAxis(result, 0, shape[axis]);
    }
    for (int axis = 0; axis < shape.length; axis++) {
      if (result.extent(axis) != shape[axis]) {
        result = Distributions.reblock(result, axis, shape[axis]);
      }
    }
    return result;
  }

  private static long[] shape(List<Distribution> operands) {
    long[] shape = new long[operands.stream().mapToInt(Distribution::ndim).max().orElseThrow()];
    Arrays.fill(shape, 1);
    for (Distribution operand : operands) {
      for (int axis = 0; axis < operand.ndim(); axis++) {
        int at = axis + shape.length - operand.ndim();
        long extent = operand.extent(axis);
        if (shape[at] == 1) {
          shape[at] = extent;
        } else if (extent != 1 && extent != shape[at]) {
          throw new IllegalArgumentException(
              operands.stream()
                  .map(each -> Arrays.toString(each.shape()))
                  .collect(
                      Collectors.joining(" and ", "shapes ", " cannot be broadcast together")));
        }
      }
    }
    return shape;
  }

  private static boolean isPlain(Distribution operand) {
    return operand.splitAxis().isPresent() && Distributions.replicas(operand) == 1;
  }
}
