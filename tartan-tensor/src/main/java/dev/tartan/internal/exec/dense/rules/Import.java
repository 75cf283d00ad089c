package dev.tartan.internal.exec.dense.rules;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Buffer;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.common.MeshComms;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.internal.op.Require;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Copies a user's values into new tensors. */
public final class Import {
  private static final long[] NO_ARRAY = {};
  private static final long[] FREED_ARRAY = {-1};

  private Import() {}

  /**
   * Makes a tensor of each rank's array.
   *
   * @param adopts whether the tensor may use the array's own memory
   * @param layout gives the distribution for the shapes of the ranks' arrays
   */
  public static DenseShard shards(
      RankWorld world, Strided shard, boolean adopts, Function<List<long[]>, Distribution> layout) {
    List<Header> headers = Header.ofAllRanks(world, shard);
    Distribution distribution = layout.apply(headers.stream().map(Header::shape).toList());
    for (int rank = 0; rank < headers.size(); rank++) {
      headers.get(rank).require(rank, headers.getFirst().dtype(), distribution.localShape(rank));
    }
    if (adopts && Distributions.replicas(distribution) == 1) {
      return new DenseShard(world, distribution, shard.asReadOnly());
    }
    Strided copy = world.fallible(shard::copy);
    if (Distributions.replicas(distribution) > 1) {
      int[] replicaAxes = Distributions.replicaAxes(distribution);
      MeshComms.along(world, distribution.mesh(), replicaAxes).broadcastInto(copy, 0);
    }
    return new DenseShard(world, distribution, copy);
  }

  /** Returns the split in which shards of these shapes lie end to end along an axis. */
  public static Distribution joined(List<long[]> shapes, int axis) {
    long[] shape = shapes.getFirst();
    int along = Axes.normalize(axis, shape.length);
    // A shard with too few axes is refused later, with its shape.
    long[] extents = shapes.stream().mapToLong(s -> along < s.length ? s[along] : 0).toArray();
    return Splits.ofExtents(shape, along, extents);
  }

  /** Copies an array that one rank has into the distribution for its shape. */
  public static DenseShard fromRank(
      RankWorld world, int root, @Nullable NdArray whole, Function<long[], Distribution> layout) {
    Require.rank(world, root);
    Strided mine = world.rank() == root && whole != null ? Strided.of(whole) : null;
    try (Buffer.Pin pin = mine == null ? null : pinIfLive(mine)) {
      long[] own = mine == null ? NO_ARRAY : pin == null ? FREED_ARRAY : Header.encode(mine);
      long[] described = world.meet().broadcast(own, root);
      if (Arrays.equals(described, NO_ARRAY)) {
        throw new IllegalArgumentException("fromRank: rank " + root + " passed no array");
      }
      if (Arrays.equals(described, FREED_ARRAY)) {
        throw new IllegalStateException(
            "fromRank: the memory of rank " + root + "'s array was released");
      }
      return sendOut(world, root, mine, Header.decode(described, 0), layout);
    }
  }

  /** The other ranks hear of a released array with its header, which spares them an agreement. */
  private static Buffer.@Nullable Pin pinIfLive(Strided array) {
    try {
      return array.buffer().pin();
    } catch (IllegalStateException _) {
      return null;
    }
  }

  private static DenseShard sendOut(
      RankWorld world,
      int root,
      @Nullable Strided mine,
      Header header,
      Function<long[], Distribution> layout) {
    long[] shape = header.shape();
    Distribution held =
        Splits.onRank(world.size(), root, shape.length == 0 ? new long[] {1} : shape);
    long[] local = held.localShape(world.rank());
    Strided shard = mine == null ? Strided.empty(header.dtype(), local) : mine.reshape(local);
    DenseShard source = new DenseShard(world, held, shard);
    if (shape.length == 0) {
      source = DenseShard.replicated(world, Splits.whole(source).reshape());
    }
    return source.copiedTo(layout.apply(shape));
  }

  /** What one rank's array is like. */
  private record Header(DType dtype, List<Long> extents) {
    private static final List<DType> TYPES = List.of(DType.values());

    static long[] encode(Strided array) {
      LongStream start = LongStream.of(TYPES.indexOf(array.dtype()), array.ndim());
      return LongStream.concat(start, Arrays.stream(array.shape())).toArray();
    }

    static Header decode(long[] words, int at) {
      LongStream extents = Arrays.stream(words, at + 2, at + 2 + (int) words[at + 1]);
      return new Header(TYPES.get((int) words[at]), extents.boxed().toList());
    }

    static List<Header> ofAllRanks(RankWorld world, Strided array) {
      long[] words = world.meet().allGather(encode(array));
      List<Header> headers = new ArrayList<>();
      for (int at = 0; at < words.length; at += 2 + headers.getLast().extents.size()) {
        headers.add(decode(words, at));
      }
      return headers;
    }

    long[] shape() {
      return extents.stream().mapToLong(Long::longValue).toArray();
    }

    void require(int rank, DType expectedType, long[] expectedShape) {
      if (dtype != expectedType || !Arrays.equals(shape(), expectedShape)) {
        throw new IllegalArgumentException(
            "fromLocal: rank %d passed %s %s, where %s %s would fit the others"
                .formatted(
                    rank, dtype, Axes.format(shape()), expectedType, Axes.format(expectedShape)));
      }
    }
  }
}
