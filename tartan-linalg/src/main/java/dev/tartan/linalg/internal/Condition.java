package dev.tartan.linalg.internal;

import java.util.SplittableRandom;

/** Judges the 1-norm of an inverse from a few solves. All ranks judge alike. */
final class Condition {
  private static final int PROBES = 2;

  /** A random probe underestimates by this factor about once in as many tries. */
  private static final double MARGIN = 0x1p16;

  private static final int ASCENT_STEPS = 5;

  private Condition() {}

  /** Collective. */
  static boolean inverseIsBelow(Factors factors, double limit) {
    int n = factors.matrix().rows();
    Block probes = Block.empty(factors.matrix().complex(), n, PROBES);
    SplittableRandom random = new SplittableRandom(n);
    for (int i = 0; i < n * PROBES; i++) {
      probes.set(i / PROBES, i % PROBES, random.nextDouble(-1, 1), 0);
    }
    factors.solve(Blas.PLAIN, Cyclic.whole(probes));
    double probed = Math.max(norm(probes.column(0)), norm(probes.column(1)));
    return probed * MARGIN < limit
        || (probed / n < limit && ascend(factors, probes.column(0)) < limit);
  }

  /** Hager's method, which climbs from a solution to the inverse's largest column. */
  private static double ascend(Factors factors, Block x) {
    double estimate = 0;
    for (int step = 0; step < ASCENT_STEPS; step++) {
      for (int i = 0; i < x.rows(); i++) {
        double size = x.abs(i, 0);
        x.set(i, 0, size == 0 ? 1 : x.re(i, 0) / size, size == 0 ? 0 : x.im(i, 0) / size);
      }
      factors.solve(Blas.ADJOINT, Cyclic.whole(x));
      int steepest = 0;
      for (int i = 1; i < x.rows(); i++) {
        steepest = x.abs(i, 0) > x.abs(steepest, 0) ? i : steepest;
      }
      x.clear();
      x.set(steepest, 0, 1, 0);
      factors.solve(Blas.PLAIN, Cyclic.whole(x));
      double norm = norm(x);
      if (!(norm > estimate)) {
        return Math.max(norm, estimate);
      }
      estimate = norm;
    }
    return estimate;
  }

  private static double norm(Block x) {
    double sum = 0;
    for (int i = 0; i < x.rows(); i++) {
      sum += x.abs(i, 0);
    }
    return sum;
  }
}
