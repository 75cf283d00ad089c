package dev.tartan.internal.trace.gradient;

import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Primitive;
import dev.tartan.internal.op.Ranks;
import dev.tartan.internal.op.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Notices elements that leave the tape as arrays. A tensor that is later built from the ranks'
 * arrays may hold them, and taking it for a constant would give a wrong gradient in silence.
 */
final class Escapes {
  private static final List<String> CALLS =
      List.of("local", "localValues", "halo", "toLinear", "allGather", "gather", "toWorld");

  /** A bit for each of those that has read a value that varies. */
  private long made;

  void note(String call) {
    made |= CALLS.contains(call) ? bit(call) : 0;
  }

  private static long bit(String call) {
    return 1L << CALLS.indexOf(call);
  }

  /** Returns a refusal if a primitive builds a tensor from arrays that may vary. Collective. */
  Optional<Step.Rule> refusal(Ranks world, Primitive primitive, List<Value> operands) {
    if (!operands.isEmpty() || !(primitive instanceof Opaque opaque) || opaque.results() != null) {
      return Optional.empty();
    }
    // Where the ranks cannot confer, only what all of them have read counts.
    long read = opaque.reach() == Opaque.Reach.LOCAL ? made & bit("allGather") : onAnyRank(world);
    if (read == 0) {
      return Optional.empty();
    }
    String call = CALLS.get(Long.numberOfTrailingZeros(read));
    return Optional.of(
        Step.refusing(call.equals(opaque.name()) ? call : call + " followed by " + opaque.name()));
  }

  private long onAnyRank(Ranks ranks) {
    RankWorld world = (RankWorld) ranks;
    long[] all = Operation.run(world, List.of(), () -> world.meet().allGather(made));
    return Arrays.stream(all).reduce(0, (some, more) -> some | more);
  }
}
