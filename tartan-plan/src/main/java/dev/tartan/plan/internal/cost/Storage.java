package dev.tartan.plan.internal.cost;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;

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
    double share = ratio(Distributions.largestShard(distribution), distribution);
    return new Storage(distribution, elementBytes, false, true, entries, entries * share);
  }

  /** The share of the elements that is stored. */
  public double density() {
    return sparse ? Math.min(1, ratio(entries, distribution)) : 1;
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
    double kept = entries * ratio(Distributions.elements(target), distribution);
    double shard = kept * ratio(Distributions.largestShard(target), target);
    if (keepsCuts(target)) {
      double before = Math.max(1, Distributions.largestShard(distribution));
      shard = shardEntries * Distributions.largestShard(target) / before;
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

  private static double ratio(double count, Distribution whole) {
    double elements = Distributions.elements(whole);
    return elements == 0 || Double.isInfinite(elements) ? 0 : count / elements;
  }
}
