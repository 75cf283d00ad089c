package dev.tartan.comm.internal;

import dev.tartan.comm.internal.transport.Transfer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * The ranks to which one rank sends in an exchange, and from which it receives.
 *
 * @param receiveOrder the order in which the sources' parts pair up with what is sent
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or changed.
record Route(int[] sources, int[] destinations, int[] receiveOrder) {
  static final int[] NOBODY = {};

  static Route of(int[] sources, int[] destinations) {
    int[] order = new int[sources.length];
    Arrays.setAll(order, i -> i);
    return new Route(sources, destinations, order);
  }

  Transfer transfer(MemorySegment[] send, MemorySegment[] receive) {
    Transfer transfer = new Transfer();
    for (int i = 0; i < destinations.length; i++) {
      transfer.send(destinations[i], send[i]);
    }
    for (int i : receiveOrder) {
      transfer.receive(sources[i], receive[i]);
    }
    return transfer;
  }
}
