package dev.tartan.internal.exec.dense;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Communicator;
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
import org.jspecify.annotations.Nullable;

/** One rank's share of a transfer plan. A world caches those that it used last. */
final class Schedule {
  private static final int CACHED = 128;

  /** A schedule grows with the ranks, so a large world keeps fewer. */
  private static final int CACHED_PEERS = 1 << 16;

  /** Below this, a badly cut source is in cache anyway. */
  private static final double SMALL_SHARD_BYTES = 1 << 21;

  /** Less is quick to pack, and then only partners wait for each other. */
  private static final double READ_IN_PLACE_BYTES = 1 << 15;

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
  void copy(Strided shard, Strided target) {
    Strided source = shard.transpose(sourceAxes);
    Communicator comm = begin(source);
    BiConsumer<Box, Strided> sink = (box, values) -> Windows.target(box, target).copyFrom(values);
    boolean large = largestShard * source.dtype().byteSize() >= READ_IN_PLACE_BYTES;
    if (comm == null || !large || !readInPlace(comm, source, sink)) {
      run(source, sink, box -> Parcel.arriving(Windows.target(box, target)));
    }
  }

  /**
   * Shows {@code sink} each box of the target with its values, valid during the call. Collective.
   */
  void stream(Strided shard, BiConsumer<Box, Strided> sink) {
    begin(shard);
    run(
        shard.transpose(sourceAxes),
        sink,
        box -> new Parcel(box.size(), null, flat -> sink.accept(box, Windows.packed(box, flat))));
  }

  /** Returns the world's communicator, or null if nothing travels. */
  private @Nullable Communicator begin(Strided source) {
    // Even a rank with nothing to send must notice a released tensor, as its partners will.
    source.buffer().requireLive();
    if (isLocal()) {
      return null;
    }
    Communicator comm = world.meet();
    Direct.begin(comm, "redistribute", Objects.hash(transfer, source.dtype().name()));
    return comm;
  }

  /** Embedded ranks copy straight from the senders' shards, with no packing and no scratch. */
  private boolean readInPlace(Communicator comm, Strided source, BiConsumer<Box, Strided> sink) {
    int bytes = source.dtype().byteSize();
    try (Interruption _ = Interruption.defer()) {
      return Direct.readInPlace(
          comm,
          source,
          travelling(outgoing) * bytes,
          travelling(incoming) * bytes,
          shards -> incoming.forEach(piece -> read(piece, shards.apply(piece.sender()), sink)));
    }
  }

  private static long travelling(List<Piece> pieces) {
    long elements = 0;
    for (Piece piece : pieces) {
      elements += piece.sender() == piece.receiver() ? 0 : piece.elements();
    }
    return elements;
  }

  private static void read(Piece piece, Strided source, BiConsumer<Box, Strided> sink) {
    Box.product(piece.axes()).forEach(box -> sink.accept(box, Windows.source(box, source)));
  }

  private void run(Strided source, BiConsumer<Box, Strided> own, Function<Box, Parcel> arrival) {
    if (!isLocal()) {
      exchange(source, arrival);
    }
    for (Piece piece : incoming) {
      if (piece.sender() == world.rank()) {
        read(piece, source, own);
      }
    }
  }

  private void exchange(Strided source, Function<Box, Parcel> arrival) {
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
