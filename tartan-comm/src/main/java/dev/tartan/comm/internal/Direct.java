package dev.tartan.comm.internal;

import dev.tartan.array.internal.Buffer;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Communicator;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Tags;
import dev.tartan.comm.internal.transport.Transfer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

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

  /**
   * Collective, after {@link #begin}: where the ranks are threads of one process, lets each read
   * the others' arrays, by rank, and counts that as so many bytes of messages. Elsewhere it does
   * nothing, and returns false. The reader must not fail, nor keep an array.
   */
  public static boolean readInPlace(
      Communicator comm,
      Strided mine,
      long sent,
      long received,
      Consumer<IntFunction<Strided>> reader) {
    Member member = member(comm);
    member.requireUsable();
    // The group remembers its last offers, which must not keep the array from the collector.
    AtomicReference<@Nullable Strided> offer = new AtomicReference<>(mine);
    Object[] offers = member.transport().share(offer);
    if (offers == null) {
      return false;
    }
    member.count(sent, received);
    // If the job fails meanwhile, an owner stops waiting and may release its array.
    List<Buffer> held = new ArrayList<>();
    try {
      reader.accept(
          rank -> {
            Strided array = (Strided) ((AtomicReference<?>) offers[rank]).get();
            Objects.requireNonNull(array).buffer().hold();
            held.add(array.buffer());
            return array;
          });
    } finally {
      held.forEach(Buffer::letGo);
    }
    member.transport().share(offer);
    offer.set(null);
    return true;
  }

  private static Member member(Communicator comm) {
    return ((RankCommunicator) comm).member();
  }
}
