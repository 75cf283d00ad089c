package dev.tartan.comm;

import dev.tartan.comm.internal.Jobs;
import dev.tartan.comm.internal.RankCommunicator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One rank's end of a group of ranks, which are threads of this JVM or MPI processes.
 *
 * <p><b>Data.</b> A parameter of type {@code A} is an {@code NdArray}, a primitive array, or an
 * array of records of primitives; the result has the same type. Calls that neither join nor cut
 * their data also take a boxed number or boolean, one record, or a string. Counts and displacements
 * are in rows along axis 0, which for one axis are elements. A contiguous {@code NdArray} is sent
 * from and received into its own memory; everything else is copied once.
 *
 * <p><b>Collective</b> calls must be made by all ranks in the same order. The ranks compare their
 * calls first: after a mismatch or one rank's bad argument all ranks throw, and the communicator
 * stays usable. Under MPI such a fault in a neighbour exchange or a non-blocking collective may end
 * the job instead. A deadlock ends the job, with each rank's call; so does interrupting a rank that
 * has waited for about a second.
 *
 * <p>A communicator of several ranks belongs to the thread that runs its body.
 */
public sealed interface Communicator
    extends Collectives, CollectiveReductions, Messenger, AutoCloseable permits RankCommunicator {

  /** What every rank runs. */
  @FunctionalInterface
  interface Body {
    /** Runs this rank's part. The communicator is valid until this returns. */
    void run(Communicator comm) throws Exception;
  }

  /**
   * Runs the body on every rank: under MPI if a launcher started this process, and else on {@code
   * tartan.ranks} embedded ranks, by default one. Under MPI an exception that leaves the body is
   * printed and ends the job; embedded, it is the cause of a {@link RankFailedException}.
   */
  static void run(Body body) {
    Jobs.run(body);
  }

  /**
   * Runs the body on embedded ranks, even under a launcher.
   *
   * @throws RankFailedException with the first failing rank's exception as its cause
   */
  static void run(int ranks, Body body) {
    Jobs.runEmbedded(ranks, body);
  }

  /**
   * Returns the communicator of one rank that needs no body. Any thread may use it. Not collective.
   */
  static Communicator local() {
    return Jobs.local();
  }

  /** Returns this rank's number, from 0. Not collective. */
  int rank();

  /** Returns the number of ranks. Not collective. */
  int size();

  /** Waits until all ranks have called it. Collective. */
  void barrier();

  /** Starts a barrier, which completes once all ranks have started it. Collective. */
  Request<Void> startBarrier();

  /**
   * Runs a local step and returns its result. Collective: if it throws on any rank, every rank
   * throws an exception of the type and message that the lowest failing rank met.
   */
  <T extends @Nullable Object> T agree(Supplier<T> step);

  /** As {@link #agree(Supplier)}, for a step without a result. Collective. */
  default void agree(Runnable step) {
    agree(
        () -> {
          step.run();
          return true;
        });
  }

  /** Returns a communicator of the ranks that give this colour, in their order. Collective. */
  default Communicator split(int color) {
    return split(color, 0);
  }

  /** As {@link #split(int)}, with the ranks ordered by key first. Collective. */
  Communicator split(int color, int key);

  /** Returns a communicator of the ranks that share this rank's memory. Collective. */
  Communicator splitByNode();

  /** Returns a communicator of the same ranks whose messages never meet this one's. Collective. */
  default Communicator duplicate() {
    return split(0);
  }

  /**
   * Returns the directed graph in which this rank sends to {@code destinations}. Its sources are
   * derived, in ascending order. Edges may repeat and may lead to the rank itself. Collective.
   */
  Neighborhood graph(int[] destinations);

  /** As {@link #graph(int[])}, with the order of the sources given. Collective. */
  Neighborhood graph(int[] sources, int[] destinations);

  /**
   * Arranges the ranks in a row-major grid. Extents of 0 are derived, as equal as they can be.
   * Collective.
   *
   * @param periodic for each axis, whether it wraps around
   */
  Grid grid(int[] extents, boolean[] periodic);

  /** Returns the operations on objects that a codec encodes. Not collective. */
  <T> ObjectCommunicator<T> objects(Codec<T> codec);

  /** Returns a messenger for one tag from 0 to 32767, or {@link #ANY_TAG}. Not collective. */
  Messenger tagged(int tag);

  /**
   * Returns the bytes of data that this rank has given to others, through any communicator of its
   * body. A broadcast or reduction counts its array once, whatever the algorithm. Not collective.
   */
  long bytesSent();

  /** As {@link #bytesSent}, for the bytes that this rank got from others. Not collective. */
  long bytesReceived();

  /**
   * Frees this communicator; the end of the body frees those left open. Every rank should call it,
   * but none waits for another.
   */
  @Override
  void close();
}
