package dev.tartan.linalg.internal;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Communicator;
import java.util.function.Supplier;

/**
 * The ranks that work on one matrix. Its calls are collective, and cost nothing on one rank.
 *
 * @param comm carries no messages but those of this module
 */
public record Team(Communicator comm) {
  static final Team ALONE = new Team(Communicator.local());

  int rank() {
    return comm.rank();
  }

  int size() {
    return comm.size();
  }

  /** Runs a local step; if it throws anywhere, all ranks throw. */
  <T> T agree(Supplier<T> step) {
    return size() == 1 ? step.get() : comm.agree(step);
  }

  void agree(Runnable step) {
    if (size() == 1) {
      step.run();
    } else {
      comm.agree(step);
    }
  }

  Block allocate(boolean complex, int rows, int columns) {
    return agree(() -> Block.empty(complex, rows, columns));
  }

  /** Runs a step on rank 0, so that all ranks get the same bits even on unlike CPUs. */
  double[] once(Supplier<double[]> step) {
    double[] result = agree(() -> rank() == 0 ? step.get() : new double[0]);
    return size() == 1 ? result : comm.broadcast(result, 0);
  }

  void broadcast(Block contiguous, int root) {
    if (size() > 1) {
      comm.broadcastInto(flat(contiguous), root);
    }
  }

  /** Replaces the root's block with the sum of all ranks'. */
  void sumTo(Block contiguous, int root) {
    if (size() > 1) {
      Strided _ = comm.reduction(flat(contiguous), Monoid.SUM).inPlace().toRoot(root);
    }
  }

  /** Replaces every rank's block with the sum. */
  void sum(Block contiguous) {
    if (size() > 1) {
      Strided _ = comm.reduction(flat(contiguous), Monoid.SUM).inPlace().toAll();
    }
  }

  double[] sum(double[] values) {
    return size() == 1 ? values : comm.allReduce(values, Monoid.SUM);
  }

  double[] max(double[] values) {
    return size() == 1 ? values : comm.allReduce(values, Monoid.MAX);
  }

  /** Returns a block as a message. */
  static Strided flat(Block contiguous) {
    return contiguous.array().transpose();
  }
}
