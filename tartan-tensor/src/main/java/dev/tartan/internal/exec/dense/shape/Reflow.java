package dev.tartan.internal.exec.dense.shape;

import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import java.lang.ref.Reference;

/**
 * Moves elements between plain splits of two shapes in one exchange. Sender and receiver both walk
 * their shards in row-major order, so no indices travel.
 */
final class Reflow {
  /** Runs shorter than this cost more to walk than the tensor costs to split another way. */
  private static final long SHORT_RUN = 32;

  private Reflow() {}

  static DenseShard to(DenseShard tensor, Distribution target) {
    RankWorld world = tensor.world();
    DenseShard source =
        hasLongRuns(tensor.distribution())
            ? tensor
            : tensor.movedTo(Distributions.automatic(world.size(), tensor.shape()));
    Side sending = new Side(source.distribution(), target, world.rank());
    Side receiving = new Side(target, source.distribution(), world.rank());
    world.expect(source.weight());
    Strided outgoing = sending.pack(source.array().contiguous());
    DenseShard arrived = new DenseShard(world, target, world.newShard(source.dtype(), target));
    world
        .meet()
        .exchange(outgoing.reshape(-1))
        .counts(sending.counts)
        .receiveCounts(receiving.counts)
        .into(arrived.array().reshape(-1))
        .allToAll();
    world.expect(arrived.weight());
    return arrived.withArray(receiving.unpack(arrived.array()));
  }

  private static boolean hasLongRuns(Distribution distribution) {
    int axis = distribution.splitAxis().orElse(-1);
    return axis >= 0
        && Splits.isPlain(distribution, axis)
        && distribution.placement(axis).largestPart() * Splits.inner(distribution.shape(), axis)
            >= SHORT_RUN;
  }

  /** One rank's shard, cut into pieces by the rank that holds them in the other distribution. */
  private static final class Side {
    final long[] counts;
    private final FlatRuns runs;
    private final long size;
    private final Placement others;
    private final long[] boundaries;
    private final long inner;
    private int lastPeer;
    private boolean inPeerOrder = true;

    private interface PieceVisitor {
      void visit(int peer, long local, long count);
    }

    Side(Distribution mine, Distribution other, int rank) {
      int axis = other.splitAxis().orElseThrow();
      runs = new FlatRuns(mine, rank);
      size = Splits.inner(mine.localShape(rank), -1);
      others = other.placement(axis);
      boundaries = others.boundaries();
      inner = Splits.inner(other.shape(), axis);
      counts = new long[others.parts()];
      pieces(
          (peer, _, count) -> {
            counts[peer] += count;
            inPeerOrder &= peer >= lastPeer;
            lastPeer = peer;
          });
    }

    Strided pack(Strided shard) {
      return rearrange(shard, true);
    }

    Strided unpack(Strided packed) {
      return rearrange(packed, false);
    }

    private Strided rearrange(Strided from, boolean packing) {
      if (inPeerOrder) {
        return from;
      }
      Strided to = Strided.emptyLike(from, from.dtype());
      long in = from.address();
      long out = to.address();
      long width = from.dtype().byteSize();
      long[] next = Splits.boundaries(counts);
      try {
        pieces(
            (peer, local, count) -> {
              long source = packing ? local : next[peer];
              long target = packing ? next[peer] : local;
              Raw.copy(in + source * width, out + target * width, count * width);
              next[peer] += count;
            });
      } finally {
        Reference.reachabilityFence(from);
      }
      return to;
    }

    private void pieces(PieceVisitor visitor) {
      long period = others.extent() * inner;
      runs.walk(
          0,
          size,
          (local, global, count) -> {
            for (long done = 0; done < count; ) {
              long within = (global + done) % period;
              int peer = others.partOfIndex(within / inner);
              long piece = Math.min(count - done, boundaries[peer + 1] * inner - within);
              visitor.visit(peer, local + done, piece);
              done += piece;
            }
          });
    }
  }
}
