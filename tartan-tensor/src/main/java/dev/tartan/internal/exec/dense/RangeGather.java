package dev.tartan.internal.exec.dense;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.comm.Communicator;
import dev.tartan.comm.internal.Direct;
import dev.tartan.comm.internal.transport.Transfer;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;

/** Gathers, on each rank, only the range of a split tensor that the rank will read. */
public final class RangeGather {
  private RangeGather() {}

  /**
   * Returns an array of the whole shape, whose contents are arbitrary outside this rank's own range
   * {@code from} to {@code to} along the one cut axis, whose blocks lie on one rank each.
   * Collective.
   */
  public static Strided gather(DenseShard tensor, long from, long to) {
    Distribution source = tensor.distribution();
    int axis = source.splitAxis().orElseThrow();
    RankWorld world = tensor.world();
    // With the cut axis first, every message is contiguous.
    int[] order = AxisLists.union(new int[] {axis}, AxisLists.range(0, source.ndim()));
    long[] shape = AxisLists.extents(source.shape(), order);
    Strided whole = tensor.world().allocate(Distributions.elements(source), tensor.dtype(), shape);
    Range own = blockOf(source.placement(axis), world.rank());
    own.in(whole).copyFrom(tensor.array().transpose(order));

    Communicator comm = world.meet();
    long[] wanted = comm.allGather(new long[] {from, to});
    Transfer transfer = new Transfer();
    for (int peer = 0; peer < comm.size(); peer++) {
      if (peer != comm.rank()) {
        Range sent = own.within(wanted[2 * peer], wanted[2 * peer + 1]);
        Range received = blockOf(source.placement(axis), peer).within(from, to);
        if (sent.to > sent.from) {
          transfer.send(peer, sent.in(whole).segment());
        }
        if (received.to > received.from) {
          transfer.receive(peer, received.in(whole).segment());
        }
      }
    }
    Direct.run(comm, transfer);
    return whole.transpose(AxisLists.positions(order, AxisLists.range(0, order.length)));
  }

  private static Range blockOf(Placement cut, int rank) {
    IndexRuns block = cut.indices(cut.partOfRank(rank));
    return block.size() == 0
        ? new Range(0, 0)
        : new Range(block.first(), block.first() + block.size());
  }

  private record Range(long from, long to) {
    Range within(long start, long end) {
      return new Range(Math.max(from, start), Math.min(to, end));
    }

    Strided in(Strided array) {
      return array.slice(0, from, to);
    }
  }
}
