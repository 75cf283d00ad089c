package dev.tartan.internal.shape;

import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.create.Factory;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Placement;
import java.lang.ref.Reference;

/**
 * Moves elements between plain splits of two shapes in one exchange. Sender and receiver both walk
 * their shards in row-major order, so no indices travel.
 */
final class Reflow {
  /** Runs shorter than this cost more to walk than the tensor costs to split another way. */
  private static final long SHORT_RUN = 32;

  private Reflow() {}

  static DenseTensor to(DenseTensor tensor, Distribution target) {
    RankWorld world = tensor.world();
    DenseTensor source =
        hasLongRuns(tensor.distribution())
            ? tensor
            : tensor.redistribute(Factory.automatic(world.size(), tensor.shape()));
    Side sending = new Side(source.distribution(), target, world.rank());
    Side receiving = new Side(target, source.distribution(), world.rank());
    Strided outgoing = Temporaries.shard(source, () -> sending.pack(source.shard().contiguous()));
    DenseTensor arrived = new DenseTensor(world, target, world.newShard(source.dtype(), target));
    world
        .comm()
        .exchange(outgoing.reshape(-1))
        .counts(sending.counts)
        .receiveCounts(receiving.counts)
        .into(arrived.shard().reshape(-1))
        .allToAll();
    return arrived.withShard(Temporaries.shard(arrived, () -> receiving.unpack(arrived.shard())));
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
