package dev.tartan.comm;

import dev.tartan.comm.internal.TaggedMessenger;
import java.util.Optional;

/**
 * Messages between two ranks, under one tag: 0 for a {@link Communicator} itself. None of this is
 * collective. A message carries its type and shape, and those of one sender and tag arrive in
 * order. Data is copied as {@link Communicator} describes.
 */
public sealed interface Messenger permits Communicator, TaggedMessenger {
  /** Receives from whichever rank has sent. */
  int ANY_SOURCE = -1;

  /** Receives under any tag. */
  int ANY_TAG = -1;

  /** Sends data, and returns when it may be changed again, which may need the receive. */
  <A> void send(A data, int destination);

  /** Starts a send. The request owns the data until it is complete, and then returns it. */
  <A> Request<A> startSend(A data, int destination);

  /**
   * Waits for a message and returns it as a new value of the given class. A message of another type
   * is refused, and can still be received.
   */
  <A> A receive(Class<A> type, int source);

  /** Receives into a buffer of exactly the message's shape. */
  default <A> Message<A> receiveInto(A buffer, int source) {
    return receiveInto(buffer, source, Resize.EXACT);
  }

  /** Receives into a buffer, or into the replacement that the policy allows. */
  <A> Message<A> receiveInto(A buffer, int source, Resize resize);

  /**
   * Receives into the first rows of a buffer, which keeps its others. The envelope says how many
   * came. A buffer that is too short is refused, and the message can still be received.
   */
  <A> Message<A> receiveIntoStart(A buffer, int source);

  /** Receives into a buffer of any shape with the message's type and number of elements. */
  <A> Message<A> receiveReshaped(A buffer, int source);

  /**
   * Starts a receive into a buffer of exactly the message's type and shape. The request owns the
   * buffer until it is complete.
   */
  <A> Request<Message<A>> startReceive(A buffer, int source);

  /** As {@link #startReceive}, into a buffer that {@link #receiveIntoStart} would take. */
  <A> Request<Message<A>> startReceiveIntoStart(A buffer, int source);

  /** As {@link #startReceive}, into a buffer that {@link #receiveReshaped} would take. */
  <A> Request<Message<A>> startReceiveReshaped(A buffer, int source);

  /** Sends to one rank while receiving data of the same class from another, without deadlock. */
  <A> A sendReceive(A data, int destination, int source);

  /** Waits for a message and describes it, without receiving it. */
  Envelope probe(int source);

  /** As {@link #probe}, but empty if no message has come. */
  Optional<Envelope> tryProbe(int source);
}
