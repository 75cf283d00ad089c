package dev.tartan.array.internal.index;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Contiguous INT64 {@link SortKeys} and, optionally, as many INT64 tags that move with them.
 *
 * @param keys the keys, in lanes along the last axis
 * @param tags usually where each key came from
 */
public record Keyed(Strided keys, @Nullable Strided tags) {
  private static final long GRAIN = 1 << 14;
  private static final int LANES_PER_THREAD = 4;

  /** Tags each key with {@code first} plus its position in its lane. */
  public static Keyed numbered(Strided keys, long first) {
    Strided positions = Sequences.range(first, keys.extent(-1));
    return new Keyed(
        keys, keys.ndim() == 1 ? positions : positions.broadcastTo(keys.shape()).copy());
  }

  /** Applies the same rearrangement to the keys and to the tags. */
  public Keyed map(UnaryOperator<Strided> rearrange) {
    return new Keyed(rearrange.apply(keys), tags == null ? null : rearrange.apply(tags));
  }

  /** Returns the tags if there are any, and else the keys. */
  public Strided tagsOrKeys() {
    return tags == null ? keys : tags;
  }

  /** Sorts every lane in place. Entries with equal keys keep their order. */
  public void sort() {
    if (keys.size() == 0) {
      return;
    }
    long length = keys.extent(-1);
    long lanes = keys.size() / length;
    try {
      if (lanes < (long) LANES_PER_THREAD * Parallel.threads()) {
        sortLanes(0, lanes, true);
      } else {
        Parallel.ranges(lanes, Math.ceilDiv(GRAIN, length), (a, b) -> sortLanes(a, b, false));
      }
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private void sortLanes(long from, long to, boolean threaded) {
    long length = keys.extent(-1);
    Keyed spare = map(_ -> Strided.empty(DType.INT64, length));
    try {
      Entries all = entries();
      Entries scratch = spare.entries();
      RadixSort sorter = new RadixSort(all, scratch);
      for (long lane = from; lane < to; lane++) {
        if (threaded) {
          ParallelRadixSort.sort(all.from(lane * length), scratch, length);
        } else {
          sorter.sort(all.from(lane * length), length);
        }
      }
    } finally {
      spare.release();
    }
  }

  /** Frees the keys and the tags. */
  public void release() {
    keys.release();
    if (tags != null) {
      tags.release();
    }
  }

  /**
   * Returns the stable merge of one lane's sorted runs, overwriting them.
   *
   * @param cuts where each run starts, then where the last one ends
   * @param spare as many entries, which may become the result
   */
  public Keyed merged(long[] cuts, Keyed spare) {
    try {
      return RunMerge.merge(entries(), spare.entries(), cuts) ? spare : this;
    } finally {
      Reference.reachabilityFence(this);
      Reference.reachabilityFence(spare);
    }
  }

  Entries entries() {
    return new Entries(keys.address(), tags == null ? 0 : tags.address());
  }
}
