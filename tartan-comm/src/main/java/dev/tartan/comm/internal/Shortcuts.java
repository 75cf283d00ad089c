package dev.tartan.comm.internal;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Buffer;
import dev.tartan.array.internal.MonoidOps;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.internal.transport.NativeReduction;
import dev.tartan.comm.internal.transport.Transfer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The calls of an inner loop: contiguous off-heap data, a target that fits, and no options. They
 * make the same transport calls as the general code, so ranks may mix the two, but leave the JIT
 * little to compile; on a rank bound to one core, compiling stalls every rank. Whatever is unusual
 * or wrong is declined, and left to the general code.
 */
final class Shortcuts {
  private Shortcuts() {}

  /** Returns whether the reduction was done. */
  static boolean allReduce(Member member, Strided source, Monoid monoid, Strided target) {
    try (Buffer.Pin _ = Scoped.pinIfLive(source);
        Buffer.Pin _ = Scoped.pinIfLive(target)) {
      return reducePinned(member, source, monoid, target);
    }
  }

  private static boolean reducePinned(
      Member member, Strided source, Monoid monoid, Strided target) {
    if (!arePlain(member, source, target)
        || !source.layout().hasShapeOf(target.layout())
        || (source.mayOverlap(target) && source.address() != target.address())
        || !MonoidOps.of(monoid).supports(source.dtype())) {
      return false;
    }
    NativeReduction direct =
        member.transport().nativeReduction(monoid, source.dtype(), source.size());
    if (direct == null) {
      return false;
    }
    String element = source.dtype().numpyName();
    Reduction.describe(member.call("allReduce"), element, source.shape(), monoid.name()).agree();
    direct.toAll(source.segment(), target.segment());
    member.count(source.byteSize(), source.byteSize());
    return true;
  }

  /** Returns the rows in each part, or -1 if the exchange was not done. */
  static long allToAll(Member member, Strided source, @Nullable Edges edges, Strided target) {
    try (Buffer.Pin _ = Scoped.pinIfLive(source);
        Buffer.Pin _ = Scoped.pinIfLive(target)) {
      return exchangePinned(member, source, edges, target);
    }
  }

  private static long exchangePinned(
      Member member, Strided source, @Nullable Edges edges, Strided target) {
    Route neighbors = edges == null ? null : edges.route();
    int out = neighbors == null ? member.size() : neighbors.destinations().length;
    int in = neighbors == null ? member.size() : neighbors.sources().length;
    if (!arePlain(member, source, target)
        || source.mayOverlap(target)
        || !fits(source, out, target, in)) {
      return -1;
    }
    Pattern pattern = edges == null ? Pattern.ALL_TO_ALL : Pattern.NEIGHBOR_ALL_TO_ALL;
    Call call = member.call(pattern.operation());
    if (edges != null) {
      edges.routeFor(member, call);
    }
    long[] rowShape = Arrays.copyOfRange(source.shape(), 1, source.ndim());
    ExchangeCall.describe(call, pattern, source.dtype().numpyName(), rowShape, true);
    if (neighbors == null) {
      call.fact("parts", ExchangeCall.equalParts(source.extent(0) / out)).agree();
      member.transport().allToAll(source.segment(), target.segment());
      long foreign = source.byteSize() / out * (out - 1);
      member.count(foreign, foreign);
    } else {
      Transfer transfer =
          neighbors.transfer(
              Transfer.equalParts(source.segment(), out),
              Transfer.equalParts(target.segment(), in));
      Neighbors.run(member, call, neighbors, transfer.keepingEmptyParts());
      member.count(transfer.bytesSent(member.rank()), transfer.bytesReceived(member.rank()));
    }
    return source.extent(0) / out;
  }

  private static boolean arePlain(Member member, Strided source, Strided target) {
    return !member.state().isStrict()
        && source.dtype() == target.dtype()
        && source.isContiguous()
        && target.isContiguous()
        && !target.isReadOnly()
        && !source.buffer().isReleased()
        && !target.buffer().isReleased();
  }

  private static boolean fits(Strided source, int out, Strided target, int in) {
    if (out == 0 || source.ndim() == 0 || source.ndim() != target.ndim()) {
      return false;
    }
    for (int axis = 1; axis < source.ndim(); axis++) {
      if (source.extent(axis) != target.extent(axis)) {
        return false;
      }
    }
    return source.extent(0) % out == 0 && target.extent(0) == source.extent(0) / out * in;
  }
}
