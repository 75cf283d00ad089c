package dev.tartan.comm.internal.transport;

/**
 * A send or receive that is not complete. Ranks are numbered as in the whole job.
 *
 * @param channel tells one group's channel from all others, alike on all ranks
 */
public record Traffic(long channel, int source, int destination, int tag, boolean isSend) {
  /** The number of a group's channel. */
  public static long channelOf(long group, Transport.Channel channel) {
    return 2 * group + (channel == Transport.Channel.USER ? 1 : 0);
  }

  /** The number of the n-th group split from another, of which {@code first} is the first rank. */
  public static long subgroupOf(long group, long n, int first) {
    return Long.rotateLeft((group + 1) * 0x9e3779b97f4a7c15L, 31) + (n << Integer.SIZE) + first;
  }

  /** Whether this is a receive that takes the send. */
  public boolean takes(Traffic send) {
    return !isSend
        && channel == send.channel
        && destination == send.destination
        && (source == Transport.ANY || source == send.source)
        && (tag == Transport.ANY || tag == send.tag);
  }
}
