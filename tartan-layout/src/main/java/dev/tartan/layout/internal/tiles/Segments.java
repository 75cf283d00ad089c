package dev.tartan.layout.internal.tiles;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A partition of one axis's indices. A segment's indices need not be consecutive, and a tile holds
 * them in ascending order. No segment is empty, and they are numbered by their first indices, so
 * equal partitions are equal values.
 */
public final class Segments {
  /** Smaller tiles would cost more in bookkeeping than they save of a symmetric tensor. */
  private static final long LEAST_SYMMETRIC_SIZE = 8;

  /** With this many segments, a symmetric pair of axes stores 13/24 of its entries. */
  private static final long MOST_SYMMETRIC_SEGMENTS = 12;

  /** Without symmetry, only the spreading over ranks asks for cuts. */
  private static final long LARGEST_PLAIN_SIZE = 512;

  private final long[] starts;
  private final int[] segmentOfRun;
  private final long[] positionOfRun;
  private final List<Positions> indices = new ArrayList<>();
  private final int hash;

  /** The indices that a segment shares with a segment of another partition, as places in each. */
  public record Shared(int other, Positions there, Positions here) {}

  /** Collects consecutive runs of indices. Those with equal keys form a segment. */
  public static final class Builder {
    private final Map<Long, Integer> numbers = new HashMap<>();
    private final LongStream.Builder starts = LongStream.builder();
    private final IntStream.Builder segments = IntStream.builder();
    private long end;
    private int last = -1;

    public void add(long length, long key) {
      if (length > 0) {
        int segment = numbers.computeIfAbsent(key, _ -> numbers.size());
        if (segment != last) {
          starts.add(end);
          segments.add(segment);
        }
        last = segment;
        end += length;
      }
    }

    public Segments build() {
      return new Segments(starts.add(end).build().toArray(), segments.build().toArray());
    }
  }

  private Segments(long[] starts, int[] segmentOfRun) {
    this.starts = starts;
    this.segmentOfRun = segmentOfRun;
    this.positionOfRun = new long[segmentOfRun.length];
    for (int run = 0; run < segmentOfRun.length; run++) {
      if (segmentOfRun[run] == indices.size()) {
        indices.add(new Positions());
      }
      Positions segment = indices.get(segmentOfRun[run]);
      positionOfRun[run] = segment.count();
      segment.append(starts[run], starts[run + 1] - starts[run]);
    }
    this.hash = 31 * Arrays.hashCode(starts) + Arrays.hashCode(segmentOfRun);
  }

  /** Consecutive segments of these sizes. Sizes of 0 are left out. */
  public static Segments ofSizes(long... sizes) {
    Builder builder = new Builder();
    for (int i = 0; i < sizes.length; i++) {
      builder.add(sizes[i], i);
    }
    return builder.build();
  }

  /** One segment for each distinct label, given the label of each index. */
  public static Segments ofLabels(List<?> labels) {
    Map<Object, Integer> keys = new HashMap<>();
    Builder builder = new Builder();
    labels.forEach(label -> builder.add(1, keys.computeIfAbsent(label, _ -> keys.size())));
    return builder.build();
  }

  public long extent() {
    return starts[starts.length - 1];
  }

  public int count() {
    return indices.size();
  }

  public long size(int segment) {
    return indices.get(segment).count();
  }

  public Positions indices(int segment) {
    return indices.get(segment);
  }

  public int segmentOf(long index) {
    return segmentOfRun[runOf(index)];
  }

  /** Returns an index's place within its segment. */
  public long positionOf(long index) {
    int run = runOf(index);
    return positionOfRun[run] + index - starts[run];
  }

  /** Returns the first index after this one that lies in another segment, or the extent. */
  public long runEnd(long index) {
    return starts[runOf(index) + 1];
  }

  private int runOf(long index) {
    int found = Arrays.binarySearch(starts, index);
    return found >= 0 ? found : -found - 2;
  }

  /** Returns the segment that holds one of a finer partition. */
  public int parentOf(Segments finer, int segment) {
    return segmentOf(finer.indices(segment).first());
  }

  /** Returns the coarsest partition that is finer than both. */
  public Segments refine(Segments other) {
    if (equals(other)) {
      return this;
    }
    Builder builder = new Builder();
    for (long at = 0, end; at < extent(); at = end) {
      end = sharedEnd(other, at);
      builder.add(end - at, (long) segmentOf(at) * other.count() + other.segmentOf(at));
    }
    return builder.build();
  }

  private long sharedEnd(Segments other, long index) {
    return Math.min(starts[runOf(index) + 1], other.starts[other.runOf(index) + 1]);
  }

  /** Returns, for each segment, what it shares with those of another partition. */
  public List<List<Shared>> sharedWith(Segments other) {
    List<Map<Integer, Shared>> found = new ArrayList<>();
    indices.forEach(_ -> found.add(new LinkedHashMap<>()));
    for (long at = 0, end; at < extent(); at = end) {
      end = sharedEnd(other, at);
      Shared shared =
          found
              .get(segmentOf(at))
              .computeIfAbsent(
                  other.segmentOf(at),
                  there -> new Shared(there, new Positions(), new Positions()));
      shared.there.append(other.positionOf(at), end - at);
      shared.here.append(positionOf(at), end - at);
    }
    return found.stream().map(each -> List.copyOf(each.values())).toList();
  }

  /**
   * Cuts long segments evenly. The cuts depend on nothing else, so that the tiles of different
   * tensors line up.
   */
  public Segments cut(boolean forSymmetry) {
    long fine = Math.max(LEAST_SYMMETRIC_SIZE, Math.ceilDiv(extent(), MOST_SYMMETRIC_SEGMENTS));
    long most = forSymmetry ? fine : Math.max(fine, LARGEST_PLAIN_SIZE);
    Builder builder = new Builder();
    for (long at = 0, length; at < extent(); at += length) {
      int segment = segmentOf(at);
      long piece = Math.ceilDiv(size(segment), Math.ceilDiv(size(segment), most));
      long position = positionOf(at);
      length = Math.min(starts[runOf(at) + 1] - at, piece - position % piece);
      builder.add(length, position / piece * count() + segment);
    }
    return builder.build();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Segments that
        && hash == that.hash
        && Arrays.equals(starts, that.starts)
        && Arrays.equals(segmentOfRun, that.segmentOfRun);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return indices.stream().map(Positions::count).toList().toString();
  }
}
