package dev.tartan.comm.internal;

import dev.tartan.comm.Communicator;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Tags;
import dev.tartan.comm.internal.transport.Transfer;

/** Lets Tartan's own collectives move bytes by a plan that all ranks already know. */
public final class Direct {
  private Direct() {}

  /** Collective: all ranks throw unless they name the same call. */
  public static void begin(Communicator comm, String operation, long signature) {
    member(comm).call(operation).fact("signature", signature).agree();
  }

  /** Runs and counts a transfer, which only the ranks that it names need to join. */
  public static void run(Communicator comm, Transfer transfer) {
    start(comm, transfer).await();
  }

  /** As {@link #run}, without waiting. The caller keeps the memory valid until it is complete. */
  public static Pending start(Communicator comm, Transfer transfer) {
    Member member = member(comm);
    member.requireUsable();
    member.count(transfer.bytesSent(member.rank()), transfer.bytesReceived(member.rank()));
    return transfer.start(member.transport(), Tags.COLLECTIVE);
  }

  private static Member member(Communicator comm) {
    return ((RankCommunicator) comm).member();
  }
}
