package dev.tartan.comm;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.NdArray;
import java.time.Duration;
import java.util.List;

/** Jobs that would hang or compute nonsense, each with what its report must say. */
enum Mistakes {
  A_CALL_ON_ONE_RANK(2, "rank 0: left", "rank 1: waiting for the other ranks in allReduce at @") {
    @Override
    void make(Communicator comm) {
      if (comm.rank() == 1) {
        wentOn(comm.allReduce(1.0, Monoid.SUM));
      }
    }
  },
  DIFFERENT_CALLS(2, "rank 0: barrier() in barrier at @", "in allReduce at @") {
    @Override
    void make(Communicator comm) {
      if (comm.rank() == 1) {
        wentOn(comm.allReduce(1.0, Monoid.SUM));
      }
      comm.barrier();
    }
  },
  BOTH_RECEIVE(
      2,
      "rank 0: waiting for a message from rank 1 with tag 4 in receive at @",
      "rank 1: waiting for a message from rank 0 with tag 4 in receive at @") {
    @Override
    void make(Communicator comm) {
      wentOn(comm.tagged(4).receive(int[].class, 1 - comm.rank()));
    }
  },
  BOTH_SEND_BESIDE_A_BUSY_RANK(
      3,
      "rank 0: waiting for rank 1 to receive 60000 bytes in send at @",
      "rank 2: still running") {
    @Override
    void make(Communicator comm) throws InterruptedException {
      if (comm.rank() == 2) {
        Thread.sleep(Duration.ofMinutes(3));
      }
      comm.send(new byte[60_000], 1 - comm.rank());
      wentOn(0);
    }
  },
  CROSSED_COMMUNICATORS(2, "ranks 0, 1: waiting for the other ranks in barrier at @") {
    @Override
    void make(Communicator comm) {
      Communicator other = comm.duplicate();
      (comm.rank() == 0 ? comm : other).barrier();
      wentOn(0);
    }
  },
  REQUESTS_THAT_NOBODY_SERVES(2, "rank 0: left", "any of its requests in awaitAny at @") {
    @Override
    void make(Communicator comm) {
      if (comm.rank() == 1) {
        RequestPool pool = new RequestPool();
        pool.add(comm.startBarrier());
        pool.add(comm.startReceive(new int[1], Messenger.ANY_SOURCE));
        wentOn(pool.awaitAny());
      }
    }
  },
  NEIGHBOURS_OF_DIFFERENT_TYPES(2, "type int64", "type float64", "neighborAllToAll at @") {
    @Override
    void make(Communicator comm) {
      Neighborhood pair = comm.graph(new int[] {1 - comm.rank()});
      NdArray data = NdArray.zeros(comm.rank() == 0 ? DType.INT64 : DType.FLOAT64, 4);
      wentOn(comm.exchange(data).into(data.copy()).neighborAllToAll(pair));
    }
  },
  BACKGROUND_SUMS_OF_DIFFERENT_LENGTHS(2, "shape (3,)", "shape (4,)", "await at @") {
    @Override
    void make(Communicator comm) {
      wentOn(comm.startAllReduce(new int[3 + comm.rank()], Monoid.SUM).await());
    }
  },
  AN_INTERRUPTED_WAIT(2, "CancellationException: interrupted while waiting", "allReduce at @") {
    @Override
    void make(Communicator comm) throws InterruptedException {
      if (comm.rank() == 0) {
        Thread.sleep(Duration.ofMinutes(3));
      }
      Thread.currentThread().interrupt();
      wentOn(comm.allReduce(new double[100_000], Monoid.SUM));
    }
  };

  private final int ranks;
  private final String words;

  Mistakes(int ranks, String... words) {
    this.ranks = ranks;
    this.words = String.join("\n", words).replace("@", "Mistakes.java:");
  }

  abstract void make(Communicator comm) throws Exception;

  int ranks() {
    return ranks;
  }

  List<String> words() {
    return words.lines().toList();
  }

  private static void wentOn(Object result) {
    System.out.println("went on with " + result);
  }

  /** Prints when the mistake is made, in milliseconds. */
  static void main(String[] args) {
    Communicator.run(
        comm -> {
          comm.barrier();
          if (comm.rank() == 0) {
            System.out.println(System.currentTimeMillis());
          }
          valueOf(args[0]).make(comm);
        });
  }
}
