package dev.tartan.comm.internal.transport;

import java.util.Arrays;
import java.util.function.Supplier;

/**
 * What a rank waits for.
 *
 * @param helpers the ranks of the job, any one of which may end the wait
 * @param activity its description, which is asked for on the waiting thread
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
public record Wait(int[] helpers, Supplier<String> activity) {
  /** The wait of a rank for the end of the others' bodies. */
  public static final Wait LEFT = new Wait(new int[0], () -> "left: its body returned");

  private static final ScopedValue<String> REASON = ScopedValue.newInstance();

  /** Runs a step whose waits are reported together with why the rank is in them. */
  public static void because(String reason, Runnable step) {
    ScopedValue.where(REASON, reason).run(step);
  }

  /** A wait that nothing can end. */
  public static Wait inVain(String reason) {
    return new Wait(new int[0], () -> reason + " in " + CallSite.here());
  }

  /** A wait for one rank of a group, or for any, given the group's ranks in the job. */
  public static Wait on(int peer, int[] group, Supplier<String> what) {
    return new Wait(
        peer == Transport.ANY ? group : Arrays.copyOfRange(group, peer, peer + 1),
        () ->
            "waiting for "
                + what.get()
                + " in "
                + CallSite.here()
                + (REASON.isBound() ? ", after " + REASON.get() : ""));
  }

  /** Names what a receive waits for. */
  public static String message(Transport.Channel channel, int source, int tag) {
    return "a message from "
        + (source == Transport.ANY ? "any rank" : "rank " + source)
        + (channel == Transport.Channel.USER && tag != Transport.ANY ? " with tag " + tag : "");
  }

  /** Names what a send waits for. */
  public static String receipt(int destination, long bytes) {
    return "rank " + destination + " to receive " + bytes + " bytes";
  }
}
