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
  private static final double JAVA_HANDICAP = 1.7;

  /** The same for a job of more than {@link #LONG_JOB_CYCLES}, which repays it sooner. */
  private static final double LONG_JOB_HANDICAP = 1.15;

  private static final double LONG_JOB_CYCLES = 1e7;

  private Routes() {}

  static void run(Job job) {
    if (job.work() <= TINY_WORK) {
      LoopNest.runTiny(job);
      return;
    }
    Engine blas = blas(job);
    Engine java = java(job);
    if (blas != null && prefers(blas, java) && OpenBlas.isAvailable()) {
      blas.run();
    } else {
      java.run();
    }
  }

  /** The engine that a job gets if OpenBLAS is there. */
  static Engine best(Job job) {
    Engine blas = blas(job);
    Engine java = java(job);
    return blas != null && prefers(blas, java) ? blas : java;
  }

  /** The estimate for a floating-point job, real or complex, with a SIMD kernel's handicap. */
  static double cycles(Job job) {
    Engine blas = blas(job);
    double java =
        job.dtype().isComplex()
            ? ComplexProduct.cycles(job)
            : java(job).cycles() * LONG_JOB_HANDICAP;
    return blas == null ? java : Math.min(blas.cycles(), java);
  }

  private static boolean prefers(Engine blas, Engine java) {
    double cycles = java.cycles();
    return blas.cycles() < cycles * (cycles > LONG_JOB_CYCLES ? LONG_JOB_HANDICAP : JAVA_HANDICAP);
  }

  private static Engine java(Job job) {
    return cheaper(LoopNest.of(job), PackedProduct.of(job));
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
