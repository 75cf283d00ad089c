package dev.tartan.comm.internal.embedded;

import dev.tartan.comm.internal.transport.Transport;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The sends and receives of one destination that have not met yet, each in posting order. */
final class Mailbox {
  private final Deque<Posting> sends = new ArrayDeque<>();
  private final Deque<Posting> receives = new ArrayDeque<>();

  /** Pairs a send with the first receive that takes it, or keeps it for a later one. */
  synchronized void offerSend(Posting send) {
    for (Iterator<Posting> waiting = receives.iterator(); waiting.hasNext(); ) {
      Posting receive = waiting.next();
      if (send.isTakenBy(receive.channel(), receive.source(), receive.tag())) {
        waiting.remove();
        Posting.pair(send, receive);
        return;
      }
    }
    sends.add(send);
  }

  /** Pairs a receive with the first send that it takes, or keeps it for a later one. */
  synchronized void offerReceive(Posting receive) {
    Posting send = firstSend(receive.channel(), receive.source(), receive.tag());
    if (send == null) {
      receives.add(receive);
    } else {
      sends.remove(send);
      Posting.pair(send, receive);
    }
  }

  synchronized @Nullable Posting firstSend(Transport.Channel channel, int source, int tag) {
    for (Posting send : sends) {
      if (send.isTakenBy(channel, source, tag)) {
        return send;
      }
    }
    return null;
  }
}
