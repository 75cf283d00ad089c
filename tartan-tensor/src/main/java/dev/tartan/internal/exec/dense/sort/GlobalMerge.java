package dev.tartan.internal.exec.dense.sort;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.JavaArrays;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.KeySearch;
import dev.tartan.array.internal.index.Keyed;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.index.Routing;
import dev.tartan.internal.exec.dense.shape.Splits;
import java.util.Arrays;

/**
 * Merges one sorted run from each rank. The ranks bisect the keys' range for splitters that leave
 * each with exactly as many keys as it had, however skewed they are, so one exchange is enough.
 */
final class GlobalMerge {
  private GlobalMerge() {}

  /** Returns this rank's block of the stable merge, overwriting {@code mine}. Collective. */
  static Keyed of(RankWorld world, Keyed mine, long[] boundaries) {
    Communicator comm = world.meet();
    long[] cuts = cuts(comm, mine.keys(), boundaries);
    long[] sent = new long[comm.size()];
    Arrays.setAll(sent, rank -> cuts[rank + 1] - cuts[rank]);
    long[] received = comm.allToAll(sent);
    Keyed runs = mine.map(entries -> Routing.exchange(world, entries, sent, received));
    return runs.merged(Splits.boundaries(received), mine);
  }

  /** Returns how many of this rank's keys come before each boundary. */
  private static long[] cuts(Communicator comm, Strided keys, long[] boundaries) {
    long[] splitters = splitters(comm, keys, boundaries);
    long[] less = count(keys, splitters, false);
    long[] equal = count(keys, splitters, true);
    Arrays.setAll(equal, i -> equal[i] - less[i]);
    long[] allLess = comm.allReduce(less, Monoid.SUM);
    long[] equalOnLowerRanks = comm.exscan(equal, Monoid.SUM);
    long[] cuts = new long[boundaries.length];
    Arrays.setAll(
        cuts,
        i -> less[i] + Math.clamp(boundaries[i] - allLess[i] - equalOnLowerRanks[i], 0, equal[i]));
    return cuts;
  }

  /** Finds for each boundary a key with no more than that many below it, and no fewer up to it. */
  private static long[] splitters(Communicator comm, Strided keys, long[] boundaries) {
    long[] low = new long[boundaries.length];
    long[] high = new long[boundaries.length];
    Arrays.fill(low, Long.MIN_VALUE);
    Arrays.setAll(high, i -> boundaries[i] == 0 ? Long.MIN_VALUE : Long.MAX_VALUE);
    while (!Arrays.equals(low, high)) {
      long[] middle = new long[low.length];
      Arrays.setAll(middle, i -> low[i] + ((high[i] - low[i]) >>> 1));
      long[] upTo = comm.allReduce(count(keys, middle, true), Monoid.SUM);
      for (int i = 0; i < middle.length; i++) {
        if (upTo[i] >= boundaries[i]) {
          high[i] = middle[i];
        }
        if (upTo[i] <= boundaries[i]) {
          low[i] = upTo[i] == boundaries[i] ? middle[i] : middle[i] + 1;
        }
      }
    }
    return low;
  }

  private static long[] count(Strided keys, long[] splitters, boolean orEqual) {
    return KeySearch.countBelow(keys, JavaArrays.copyOf(splitters), orEqual).toLongArray();
  }
}
