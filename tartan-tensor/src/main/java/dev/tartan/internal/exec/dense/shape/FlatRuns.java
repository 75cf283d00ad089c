package dev.tartan.internal.exec.dense.shape;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.internal.Distributions;

/** A rank's shard, as runs of elements that are consecutive in the tensor's row-major order. */
public final class FlatRuns {
  private final long[] shape;
  private final IndexRuns[] indices;

  /** The last axis of which the rank lacks some indices, or -1. */
  private final int lastCut;

  /** The number of elements at one index of that axis. */
  private final long inner;

  /** Sees one run, by its row-major positions in the shard and in the tensor. */
  public interface Visitor {
    void visit(long local, long global, long count);
  }

  public FlatRuns(Distribution distribution, int rank) {
    shape = distribution.shape();
    indices = Distributions.indices(distribution, rank).toArray(IndexRuns[]::new);
    int axis = shape.length - 1;
    long elements = 1;
    for (; axis >= 0 && indices[axis].size() == shape[axis]; axis--) {
      elements *= shape[axis];
    }
    lastCut = axis;
    inner = elements;
  }

  /** Visits, in order, the runs that make up the shard's positions {@code from} to {@code to}. */
  public void walk(long from, long to, Visitor visitor) {
    for (long local = from; local < to; ) {
      long count = Math.min(to - local, restOfRun(local));
      visitor.visit(local, global(local), count);
      local += count;
    }
  }

  private long restOfRun(long local) {
    if (lastCut < 0) {
      return inner - local;
    }
    IndexRuns runs = indices[lastCut];
    long index = local / inner % runs.size();
    long left = Math.min(runs.runLength() - index % runs.runLength(), runs.size() - index);
    return left * inner - local % inner;
  }

  private long global(long local) {
    long global = local % inner;
    long rest = local / inner;
    long stride = inner;
    for (int axis = lastCut; axis >= 0; axis--) {
      global += indices[axis].global(rest % indices[axis].size()) * stride;
      rest /= indices[axis].size();
      stride *= shape[axis];
    }
    return global;
  }
}
