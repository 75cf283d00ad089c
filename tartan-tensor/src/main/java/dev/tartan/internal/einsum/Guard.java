package dev.tartan.internal.einsum;

import dev.tartan.array.internal.SemiringOps;
import dev.tartan.comm.Communicator;
import dev.tartan.plan.internal.program.Stage;
import java.util.List;
import java.util.function.Supplier;

/**
 * Runs local work so that a failure on one rank is thrown on all. That takes an exchange, which
 * small work is spared when it can neither run out of memory nor throw in the user's semiring.
 */
final class Guard {
  private static final double SMALL_BYTES = 1 << 20;

  private final Communicator comm;
  private final boolean agrees;

  /** A guard for the work of these stages, which is {@code unbounded} if its size is a guess. */
  Guard(Arguments arguments, List<Stage> stages, boolean unbounded) {
    SemiringOps.Kind kind = arguments.semiring.kind();
    this.comm = arguments.world.comm();
    this.agrees =
        comm.size() > 1
            && (unbounded
                || kind == SemiringOps.Kind.USER_DOUBLE
                || kind == SemiringOps.Kind.USER_LONG
                || Stage.peakBytes(stages) >= SMALL_BYTES);
  }

  void run(Runnable work) {
    if (agrees) {
      comm.agree(work);
    } else {
      work.run();
    }
  }

  <T> T run(Supplier<T> work) {
    return agrees ? comm.agree(work) : work.get();
  }
}
