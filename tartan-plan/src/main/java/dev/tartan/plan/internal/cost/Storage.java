package dev.tartan.plan.internal.cost;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.plan.internal.spec.Labels;
import java.util.function.IntToLongFunction;

/**
 * How a tensor lies in the ranks' memories: all that the planner knows of it.
 *
 * @param needsCast whether its element type is not the one that the einsum computes in
 * @param entries the stored entries of a sparse tensor, or all elements of a dense one
 * @param shardEntries the same for the rank that holds most
 */
public record Storage(
    Distribution distribution,
    int elementBytes,
    boolean needsCast,
    boolean sparse,
    double entries,
    double shardEntries) {

  /** A dense tensor. */
  public static Storage dense(Distribution distribution, int elementBytes, boolean needsCast) {
    return new Storage(
        distribution,
        elementBytes,
        needsCast,
        false,
        Distributions.elements(distribution),
        Distributions.largestShard(distribution));
  }

  /** A sparse tensor whose entries are spread evenly over its indices. */
  public static Storage sparse(Distribution distribution, int elementBytes, double entries) {
    double share = largestShare(distribution);
    return new Storage(distribution, elementBytes, false, true, entries, entries * share);
  }

  /** The share of the elements that is stored. */
  public double density() {
    double elements = Math.min(Labels.LARGEST_SIZE, Distributions.elements(distribution));
    return !sparse ? 1 : elements > 0 ? Math.min(1, entries / elements) : 0;
  }

  /** The bytes of one entry, with its coordinates if it is sparse. */
  public double entryBytes() {
    double bytes = elementBytes;
    for (int axis = 0; sparse && axis < distribution.ndim(); axis++) {
      bytes += distribution.extent(axis) > Integer.MAX_VALUE ? Long.BYTES : Integer.BYTES;
    }
    return bytes;
  }

  /** The bytes of the largest shard. */
  public double shardBytes() {
    return shardEntries * entryBytes();
  }

  /**
   * The same tensor, or a slice of it, in another distribution. Where the cuts stay, so does what
   * is known of a sparse tensor's balance; elsewhere its entries count as evenly spread.
   */
  public Storage in(Distribution target) {
    if (!sparse) {
      return dense(target, elementBytes, needsCast);
    }
    double kept = entries * ratio(target.ndim(), target::extent, distribution::extent);
    double shard = kept * largestShare(target);
    if (keepsCuts(target)) {
      shard =
          shardEntries
              * ratio(
                  target.ndim(),
                  axis -> target.placement(axis).largestPart(),
                  axis -> distribution.placement(axis).largestPart());
    }
    return new Storage(target, elementBytes, needsCast, true, kept, Math.min(kept, shard));
  }

  private boolean keepsCuts(Distribution target) {
    for (int axis = 0; axis < target.ndim(); axis++) {
      Placement placement = distribution.placement(axis);
      if (placement.parts() > 1 && !placement.equals(target.placement(axis))) {
        return false;
      }
    }
    return true;
  }

  /** The share of the elements that the largest shard covers. */
  private static double largestShare(Distribution whole) {
    return ratio(whole.ndim(), axis -> whole.placement(axis).largestPart(), whole::extent);
  }

  /** The ratio of two volumes, taken axis by axis since either may be too large for a double. */
  private static double ratio(int ndim, IntToLongFunction part, IntToLongFunction whole) {
    double ratio = 1;
    for (int axis = 0; axis < ndim; axis++) {
      ratio *= (double) part.applyAsLong(axis) / (double) Math.max(1, whole.applyAsLong(axis));
    }
    return ratio;
  }
}
