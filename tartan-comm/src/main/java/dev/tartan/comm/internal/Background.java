package dev.tartan.comm.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.comm.internal.transport.NativeReduction;
import dev.tartan.comm.internal.transport.Pending;
import dev.tartan.comm.internal.transport.Sharing;
import dev.tartan.comm.internal.transport.Tags;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Supplier;

/** Compares a collective call that must not wait with the other ranks', while its data moves. */
record Background(Member member, Call call) {
  /** Runs a local step, and communicates only if it fails. */
  <T> T prepare(Supplier<T> step) {
    return call.attempt(step, () -> start(Pending::complete).await());
  }

  /** Starts a transfer, which counts as complete only once the calls are known to match. */
  Pending start(Supplier<Pending> transfer) {
    if (member.size() == 1) {
      return transfer.get();
    }
    return member.state().isStrict() ? byMessages(transfer) : byReduction(transfer);
  }

  private Pending byMessages(Supplier<Pending> transfer) {
    long verdict = call.verdict();
    Sharing verdicts = Sharing.start(member.transport(), Tags.VERDICT, verdict);
    Runnable judge =
        () -> {
          if (hasFailed(verdict) || Arrays.stream(verdicts.await()).anyMatch(v -> v != verdict)) {
            call.explain();
          }
        };
    return Pending.inTurn(verdicts.pending(), judge, transfer.get());
  }

  /** The transfer may be MPI's own, which cannot be taken back: a difference ends the job. */
  private Pending byReduction(Supplier<Pending> transfer) {
    MemorySegment bits = Arena.ofAuto().allocateFrom(JAVA_LONG, call.verdict(), ~call.verdict());
    NativeReduction inAll = member.transport().nativeReduction(Monoid.BIT_AND, DType.INT64, 2);
    Pending comparison = requireNonNull(inAll).startToAll(bits, bits);
    Pending data = transfer.get();
    Runnable judge =
        () -> {
          long ones = bits.getAtIndex(JAVA_LONG, 0);
          if (hasFailed(ones)) {
            call.explain();
          } else if ((ones | bits.getAtIndex(JAVA_LONG, 1)) != -1) {
            member.transport().giveUp(call + ", unlike another rank's call,");
          }
          data.confirm();
        };
    return Pending.inTurn(comparison, judge, data);
  }

  private static boolean hasFailed(long verdict) {
    return (verdict & 1) == 1;
  }
}
