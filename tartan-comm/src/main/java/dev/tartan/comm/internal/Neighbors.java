package dev.tartan.comm.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Tags;
import dev.tartan.comm.internal.transport.Transfer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Exchanges along a graph, whose cost must follow the edges and not the number of ranks. Unless the
 * ranks are strict, a call is compared only with the neighbours', while its data moves.
 */
final class Neighbors {
  private Neighbors() {}

  static void run(Member member, Call call, Route route, Transfer transfer) {
    if (member.state().isStrict()) {
      transfer.run(member.transport());
      return;
    }
    int sources = route.sources().length;
    MemorySegment verdicts = member.scratch((sources + 1L) * Long.BYTES);
    verdicts.setAtIndex(JAVA_LONG, sources, call.verdict());
    MemorySegment[] slots = Transfer.equalParts(verdicts, sources + 1);
    MemorySegment[] mine = new MemorySegment[route.destinations().length];
    Arrays.fill(mine, slots[sources]);
    Pending comparison = route.transfer(mine, slots).start(member.transport(), Tags.VERDICT);
    Pending data = transfer.start(member.transport(), call.backgroundTag());
    comparison.await();
    for (int i = 0; i < sources; i++) {
      if (verdicts.getAtIndex(JAVA_LONG, i) != call.verdict()) {
        member.transport().giveUp(call + ", unlike rank " + route.sources()[i] + "'s call,");
      }
    }
    data.await();
  }
}
