package dev.tartan.linalg.internal;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Communicator;
import dev.tartan.comm.internal.Direct;
import dev.tartan.comm.internal.transport.Transfer;
import java.lang.ref.Reference;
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

  /**
   * Passes the root's block down a binomial tree. The reductions do this for every column, so it
   * skips the comparison of calls that the communicator's own broadcast makes.
   */
  void broadcast(Block contiguous, int root) {
    int place = Math.floorMod(rank() - root, size());
    if (place > 0) {
      receive(contiguous, (rank() - Integer.lowestOneBit(place) + size()) % size());
    }
    for (int step = Integer.highestOneBit(size()); step > 0; step >>= 1) {
      if (hasChild(place, step)) {
        send(contiguous, (rank() + step) % size());
      }
    }
  }

  /** Adds all ranks' vectors into the root's, up the same tree. The others' are overwritten. */
  void sumTo(Block vector, Block scratch, int root) {
    int place = Math.floorMod(rank() - root, size());
    for (int step = 1; step < size(); step <<= 1) {
      if (hasChild(place, step)) {
        receive(scratch.rows(0, vector.rows()), (rank() + step) % size());
        Blas.axpy(1, 0, scratch, vector);
      }
    }
    if (place > 0) {
      send(vector, (rank() - Integer.lowestOneBit(place) + size()) % size());
    }
  }

  /** Not collective. */
  void send(Block contiguous, int destination) {
    transfer(new Transfer().send(destination, flat(contiguous).segment()), contiguous);
  }

  /** Not collective. */
  void receive(Block contiguous, int source) {
    transfer(new Transfer().receive(source, flat(contiguous).segment()), contiguous);
  }

  private boolean hasChild(int place, int step) {
    return place + step < size() && (place == 0 || step < Integer.lowestOneBit(place));
  }

  private void transfer(Transfer transfer, Block memory) {
    try {
      Direct.run(comm, transfer);
    } finally {
      Reference.reachabilityFence(memory);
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
