package dev.tartan.internal.exec.dense;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.internal.Direct;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.layout.internal.AxisCopy;
import dev.tartan.layout.internal.Box;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.layout.internal.Piece;
import dev.tartan.layout.internal.RankGroups;
import dev.tartan.layout.internal.Transfer;
import dev.tartan.layout.internal.TransferPlan;
import dev.tartan.plan.internal.BoundedCache;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** One rank's share of a transfer plan. A world caches those that it used last. */
final class Schedule {
  private static final int CACHED = 128;

  /** A schedule grows with the ranks, so a large world keeps fewer. */
  private static final int CACHED_PEERS = 1 << 16;

  /** Below this, a badly cut source is in cache anyway. */
  private static final double SMALL_SHARD_BYTES = 1 << 21;

  private record Cache(BoundedCache<Transfer, Schedule> schedules) {}

  private final RankWorld world;
  private final Transfer transfer;
  private final RankGroups groups;
  private final List<Piece> incoming;
  private final List<Piece> outgoing;
  private final int[] sourceAxes;
  private final double largestShard;

  private Schedule(RankWorld world, Transfer transfer) {
    TransferPlan plan = TransferPlan.of(transfer);
    this.world = world;
    this.transfer = transfer;
    this.groups = plan.groups();
    this.incoming = plan.incoming(world.rank());
    this.outgoing = plan.outgoing(world.rank());
    this.sourceAxes = transfer.axes().stream().mapToInt(AxisCopy::sourceAxis).toArray();
    this.largestShard =
        Math.max(
            Distributions.largestShard(transfer.source()),
            Distributions.largestShard(transfer.target()));
  }

  static Schedule of(RankWorld world, Transfer transfer) {
    return world
        .attachment(
            Cache.class,
            _ -> new Cache(new BoundedCache<>(Math.clamp(CACHED_PEERS / world.size(), 8, CACHED))))
        .schedules()
        .get(transfer, _ -> new Schedule(world, transfer));
  }

  /** Whether every rank already has all that it needs. */
  boolean isLocal() {
    return groups.size() == 1;
  }

  /** Fills the transfer's box of {@code target}. Collective. */
  void copy(Strided source, Strided target) {
    run(
        source,
        (box, values) -> Windows.target(box, target).copyFrom(values),
        box -> Parcel.arriving(Windows.target(box, target)));
  }

  /**
   * Shows {@code sink} each box of the target with its values, valid during the call. Collective.
   */
  void stream(Strided source, BiConsumer<Box, Strided> sink) {
    run(
        source,
        sink,
        box -> new Parcel(box.size(), null, flat -> sink.accept(box, Windows.packed(box, flat))));
  }

  private void run(Strided shard, BiConsumer<Box, Strided> own, Function<Box, Parcel> arrival) {
    // Even a rank with nothing to send must notice a released tensor, as its partners will.
    shard.buffer().requireLive();
    Strided source = shard.transpose(sourceAxes);
    if (!isLocal()) {
      exchange(source, arrival);
    }
    for (Piece piece : incoming) {
      if (piece.sender() == world.rank()) {
        Box.product(piece.axes()).forEach(box -> own.accept(box, Windows.source(box, source)));
      }
    }
  }

  private void exchange(Strided source, Function<Box, Parcel> arrival) {
    Direct.begin(world.meet(), "redistribute", Objects.hash(transfer, source.dtype().name()));
    Exchange exchange = new Exchange(world, groups, source.dtype());
    long limit = exchange.limit();
    int fastAxis = agreedFastAxis(source);
    for (Piece piece : outgoing) {
      exchange.send(
          piece.receiver(),
          piece.elements(),
          piece.boxes(limit, fastAxis).map(box -> Parcel.leaving(Windows.source(box, source))));
    }
    for (Piece piece : incoming) {
      if (piece.sender() != world.rank()) {
        exchange.receive(
            piece.sender(), piece.elements(), piece.boxes(limit, fastAxis).map(arrival));
      }
    }
    exchange.run(largestShard);
  }

  /** The axis along which shards are densest. Strides are local facts, so ranks must agree. */
  private int agreedFastAxis(Strided source) {
    int fastest = source.ndim() - 1;
    if (source.ndim() < 2 || largestShard * source.dtype().byteSize() < SMALL_SHARD_BYTES) {
      return fastest;
    }
    long shortest = Long.MAX_VALUE;
    for (int axis = source.ndim() - 1; axis >= 0; axis--) {
      long stride = Math.abs(source.stride(axis));
      if (source.extent(axis) > 1 && stride != 0 && stride < shortest) {
        shortest = stride;
        fastest = axis;
      }
    }
    return (int) world.meet().allReduce((long) fastest, Monoid.MIN);
  }
}
