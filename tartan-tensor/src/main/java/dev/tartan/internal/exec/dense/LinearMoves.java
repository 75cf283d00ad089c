package dev.tartan.internal.exec.dense;

import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Buffer;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.internal.Direct;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.LinearLayout;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.internal.LinearLayouts;
import dev.tartan.layout.internal.LinearPlan;
import dev.tartan.layout.internal.XorPiece;
import dev.tartan.layout.internal.XorPiece.Offsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Moves data into, out of and between linear layouts. Everything here is collective. */
public final class LinearMoves {
  private LinearMoves() {}

  /** This rank's buffer of a tensor in a layout. */
  public static Strided deliver(DenseShard tensor, LinearLayout layout) {
    RankWorld world = tensor.world();
    Mesh mesh = meshFor(world, layout, tensor.distribution());
    LinearLayout target = LinearLayouts.onMesh(layout, mesh);
    DenseShard linear = tensor.movedTo(LinearLayouts.linearised(tensor.distribution()));
    return run(world, mesh, linear.array(), LinearLayout.of(linear.distribution()), target);
  }

  /** The tensor whose elements the ranks' buffers hold in a layout. */
  public static DenseShard build(
      RankWorld world, NdArray buffer, LinearLayout layout, Distribution distribution) {
    Mesh mesh = meshFor(world, layout, distribution);
    LinearLayout source = LinearLayouts.onMesh(layout, mesh);
    try (Buffer.Pin _ = pinBuffer(world, buffer, source)) {
      Distribution linear = LinearLayouts.linearised(distribution);
      Strided flat = run(world, mesh, Strided.of(buffer), source, LinearLayout.of(linear));
      return new DenseShard(world, linear, flat.reshape(linear.localShape(world.rank())))
          .movedTo(distribution);
    }
  }

  /** This rank's buffer in another layout. */
  public static Strided convert(
      RankWorld world, Mesh mesh, NdArray buffer, LinearLayout from, LinearLayout to) {
    requireRanks(world, mesh);
    LinearLayout source = LinearLayouts.onMesh(from, mesh);
    LinearLayout target = LinearLayouts.onMesh(to, mesh);
    requireShape(target, LinearLayouts.shape(source));
    try (Buffer.Pin _ = pinBuffer(world, buffer, source)) {
      return run(world, mesh, Strided.of(buffer), source, target);
    }
  }

  private static Mesh meshFor(RankWorld world, LinearLayout layout, Distribution distribution) {
    requireShape(layout, distribution.shape());
    requireRanks(world, distribution.mesh());
    Mesh mesh = LinearLayouts.meshOf(layout, distribution.mesh());
    requireRanks(world, mesh);
    return mesh;
  }

  private static void requireRanks(RankWorld world, Mesh mesh) {
    if (mesh.size() != world.size()) {
      throw new IllegalArgumentException(
          "mesh %s has %d ranks, but this world has %d".formatted(mesh, mesh.size(), world.size()));
    }
  }

  private static void requireShape(LinearLayout layout, long[] shape) {
    if (!Arrays.equals(LinearLayouts.shape(layout), shape)) {
      throw new IllegalArgumentException(
          "layout %s does not index a tensor of shape %s".formatted(layout, Axes.format(shape)));
    }
  }

  private static Buffer.Pin pinBuffer(RankWorld world, NdArray buffer, LinearLayout layout) {
    long[] types = world.meet().allGather((long) buffer.dtype().name().hashCode());
    if (Arrays.stream(types).distinct().count() > 1) {
      throw new IllegalArgumentException("the ranks' buffers have different element types");
    }
    return world.fallible(
        () -> {
          if (buffer.size() != offsets(layout)) {
            throw new IllegalArgumentException(
                "the layout has %d offsets, but rank %d's buffer has %d elements"
                    .formatted(offsets(layout), world.rank(), buffer.size()));
          }
          return Strided.of(buffer).buffer().pin();
        });
  }

  private static long offsets(LinearLayout layout) {
    return layout.inputs().getFirst().size();
  }

  private static Strided run(
      RankWorld world, Mesh mesh, Strided shard, LinearLayout from, LinearLayout to) {
    Direct.begin(world.meet(), "linear layout conversion", Objects.hash(mesh, from, to));
    LinearPlan plan = new LinearPlan(from, to, mesh);
    world.expect((double) offsets(from) * shard.dtype().byteSize());
    Strided source = shard.contiguous();
    Strided target = world.allocate((double) offsets(to), source.dtype(), offsets(to));
    Exchange exchange = new Exchange(world, plan.groups(), source.dtype());
    for (XorPiece piece : plan.outgoing(world.rank())) {
      exchange.send(
          piece.receiver(),
          1L << piece.bits(),
          parcels(
              piece.source(),
              exchange.limit(),
              (chunk, flat) -> XorCopy.copy(source, chunk, flat, packed(chunk))));
    }
    for (XorPiece piece : plan.incoming(world.rank())) {
      if (piece.sender() == world.rank()) {
        XorCopy.copy(source, piece.source(), target, piece.target());
      } else {
        exchange.receive(
            piece.sender(),
            1L << piece.bits(),
            parcels(
                piece.target(),
                exchange.limit(),
                (chunk, flat) -> XorCopy.copy(flat, packed(chunk), target, chunk)));
      }
    }
    if (plan.groups().size() > 1) {
      exchange.run((double) Math.max(offsets(from), offsets(to)));
    }
    return target;
  }

  private static Stream<Parcel> parcels(
      Offsets offsets, long limit, BiConsumer<Offsets, Strided> handler) {
    int bits = Math.min(offsets.bases().size(), Long.numberOfTrailingZeros(limit));
    return LongStream.range(0, 1L << (offsets.bases().size() - bits))
        .mapToObj(chunk -> offsets.chunk(chunk, bits))
        .map(chunk -> new Parcel(1L << bits, null, flat -> handler.accept(chunk, flat)));
  }

  private static Offsets packed(Offsets chunk) {
    return Offsets.consecutive(chunk.bases().size());
  }
}
