package dev.tartan.internal.exec.sparse;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.comm.Communicator;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Cuts an axis so that the ranks hold about equal numbers of entries, judging by a sample. */
public final class SparseBalance {
  private static final long LEAST_SAMPLES = 1 << 14;
  private static final long SAMPLES_PER_RANK = 256;

  /** An earlier axis is preferred unless a later one makes the largest block this much smaller. */
  private static final double TOLERATED_IMBALANCE = 1.25;

  /** So few entries too many are not worth another axis. */
  private static final long TOLERATED_SAMPLES = 16;

  /** A distribution, and how many samples its fullest rank gets. */
  private record Cut(Distribution distribution, double largest, double tolerated) {}

  private SparseBalance() {}

  /** The blocks along an axis that even out a tensor's entries. Collective. */
  public static Distribution along(SparseShard tensor, int axis) {
    return choose(tensor, axis);
  }

  /** The same along the first axis on which that works well. Collective. */
  public static Distribution best(SparseShard tensor) {
    return choose(tensor, IntStream.range(0, tensor.ndim()).toArray());
  }

  /**
   * The tensor in a distribution in which the ranks' entries, end to end, are all entries in
   * row-major order. A 0-d tensor stays replicated. Collective.
   */
  public static SparseShard inRowMajorOrder(SparseShard tensor) {
    if (tensor.ndim() == 0) {
      return tensor;
    }
    Distribution present = tensor.distribution();
    Placement rows = present.placement(0);
    int ranks = tensor.world().size();
    boolean ordered =
        rows.kind() != Placement.Kind.CYCLIC
            && IntStream.range(0, ranks).allMatch(rank -> rows.partOfRank(rank) == rank);
    return ordered ? tensor : tensor.movedTo(along(tensor, 0));
  }

  private static Distribution choose(SparseShard tensor, int... axes) {
    try (MemoryScope _ = MemoryScope.open()) {
      Tuples own = tensor.globalTuples();
      boolean primary = Distributions.isPrimary(tensor.distribution(), tensor.world().rank());
      return choose(tensor.world()::meet, primary ? own : own.range(0, 0), axes);
    }
  }

  /** The distribution for all ranks' tuples, along the first of some axes that evens them out. */
  static Distribution choose(Supplier<Communicator> meeting, Tuples own, int... axes) {
    Communicator comm = meeting.get();
    if (axes.length == 0) {
      return Distribution.replicated(comm.size(), own.shape());
    }
    long total = comm.size() == 1 ? 0 : comm.allReduce(own.count(), Monoid.SUM);
    if (total == 0) {
      // Other groups meet once more.
      Communicator _ = meeting.get();
      return Distribution.split(comm.size(), axes[0], own.shape());
    }
    long stride = Math.ceilDiv(total, Math.max(LEAST_SAMPLES, SAMPLES_PER_RANK * comm.size()));
    Tuples sample = SparseCollectives.allGather(meeting, own.take(samplePositions(own, stride)));
    Cut best = cut(sample, axes[0], comm.size());
    for (int i = 1; i < axes.length && best.largest > best.tolerated; i++) {
      Cut other = cut(sample, axes[i], comm.size());
      best = other.largest * TOLERATED_IMBALANCE < best.largest ? other : best;
    }
    return best.distribution;
  }

  /** One from each stretch; a random one, so that no period in the entries' order misleads. */
  private static Indices samplePositions(Tuples tuples, long stride) {
    SplittableRandom random = new SplittableRandom(tuples.count());
    Indices positions = Indices.empty(tuples.count() / stride, tuples.count());
    for (long i = 0; i < positions.size(); i++) {
      positions.set(i, i * stride + random.nextLong(stride));
    }
    return positions;
  }

  private static Cut cut(Tuples sample, int axis, int ranks) {
    Strided coordinates = sample.axis(axis).array();
    long[] sorted = coordinates.toLongArray();
    Arrays.sort(sorted);
    long[] boundaries = new long[ranks + 1];
    boundaries[ranks] = sample.extent(axis);
    int start = 0;
    int largest = 0;
    for (int rank = 1; rank < ranks; rank++) {
      // Sharing out what is left makes up for a heavy index that an earlier rank had to take.
      int end = nearestBreak(sorted, start, start + (sorted.length - start) / (ranks - rank + 1));
      boundaries[rank] = end < sorted.length ? sorted[end] : boundaries[ranks];
      largest = Math.max(largest, end - start);
      start = end;
    }
    Distribution whole = Distribution.replicated(ranks, sample.shape());
    return new Cut(
        whole.with(axis, Placement.blocks(whole.mesh(), boundaries, 0)),
        Math.max(largest, sorted.length - start),
        TOLERATED_IMBALANCE * sorted.length / ranks + TOLERATED_SAMPLES);
  }

  /** The position nearest to the ideal one where a new coordinate begins, past start if any is. */
  private static int nearestBreak(long[] sorted, int start, int ideal) {
    int before = ideal;
    int after = ideal;
    while (before > start && sorted[before - 1] == sorted[ideal]) {
      before--;
    }
    while (after < sorted.length && sorted[after] == sorted[ideal]) {
      after++;
    }
    return before > start && ideal - before <= after - ideal ? before : after;
  }
}
