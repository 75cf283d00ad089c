package dev.tartan.internal.exec.sparse;

import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;

/** How many entries of a sparse tensor each rank holds. */
public final class EntryCounts {
  private final long[] byRank;
  private final long total;
  private final long largest;

  private EntryCounts(long[] byRank, Distribution distribution) {
    this.byRank = byRank;
    this.total = Arrays.stream(byRank).sum() / Distributions.replicas(distribution);
    this.largest = Arrays.stream(byRank).max().orElseThrow();
  }

  /** Collective, unless every rank holds everything. */
  public static EntryCounts of(RankWorld world, Distribution distribution, long own) {
    if (!Distributions.isWholeOnEveryRank(distribution)) {
      return new EntryCounts(world.meet().allGather(own), distribution);
    }
    long[] byRank = new long[world.size()];
    Arrays.fill(byRank, own);
    return new EntryCounts(byRank, distribution);
  }

  public long on(int rank) {
    return byRank[rank];
  }

  /** The entries of the tensor, each counted once. */
  public long total() {
    return total;
  }

  public long largest() {
    return largest;
  }
}
