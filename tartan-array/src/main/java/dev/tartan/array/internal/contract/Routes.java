package dev.tartan.array.internal.contract;

import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.blas.OpenBlas;
import org.jspecify.annotations.Nullable;

/** Sends a job whose arrays share one type to the engine that suits its shape. */
final class Routes {
  /** Up to this many multiplications, choosing would take longer than computing. */
  static final long TINY_WORK = 1024;

  /** Smaller jobs do not repay loading OpenBLAS. */
  private static final long LEAST_BLAS_WORK = 1 << 12;

  /** A SIMD kernel must win clearly to repay the half second that the JIT spends on it. */
  private static final double JAVA_HANDICAP = 1.3;

  private Routes() {}

  static void run(Job job) {
    if (job.work() <= TINY_WORK) {
      LoopNest.runTiny(job);
      return;
    }
    Engine blas = blas(job);
    Engine java = cheaper(LoopNest.of(job), PackedProduct.of(job));
    if (blas != null && blas.cycles() < JAVA_HANDICAP * java.cycles() && OpenBlas.isAvailable()) {
      blas.run();
    } else {
      java.run();
    }
  }

  /** Returns the best use of OpenBLAS for a job that suits it, without loading the library. */
  static @Nullable Engine blas(Job job) {
    if (!suitsBlas(job)) {
      return null;
    }
    Engine direct = BlasProduct.find(job);
    Engine blocked = BlockedBlasProduct.of(job);
    return direct == null ? blocked : cheaper(direct, blocked);
  }

  static boolean suitsBlas(Job job) {
    return job.ring().kind() == SemiringOps.Kind.PLUS_TIMES
        && job.dtype().realType().isFloating()
        && job.work() >= LEAST_BLAS_WORK;
  }

  private static Engine cheaper(Engine first, Engine second) {
    return first.cycles() <= second.cycles() ? first : second;
  }
}
