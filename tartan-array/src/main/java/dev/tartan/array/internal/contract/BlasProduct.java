package dev.tartan.array.internal.contract;

import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.blas.Gemm;
import dev.tartan.array.internal.blas.OpenBlas;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.copy.Nests;
import dev.tartan.array.internal.copy.Odometer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job that is a loop over plain matrix products, each of which OpenBLAS takes as it lies. */
record BlasProduct(Job job, Gemm gemm, List<Axis> loops) {
  /** Smaller jobs do not repay loading the library. */
  private static final long LEAST_WORK = 1 << 15;

  /** Thinner matrices are streamed. */
  private static final int LEAST_SIDE = 4;

  /** A side that is cut up by outer loops must keep this much, or packing does better. */
  private static final int LEAST_LOOPED_SIDE = Integer.getInteger("t.loop", 64);

  static @Nullable BlasProduct find(Job job) {
    if (job.ring().kind() != SemiringOps.Kind.PLUS_TIMES
        || job.dtype().isInteger()
        || job.work() < LEAST_WORK) {
      return null;
    }
    int unit = Nests.indexOfStride(job.axes(), Role.C, job.dtype().byteSize());
    if (unit < 0) {
      return null;
    }
    BlasProduct product = withColumns(job.axes().get(unit).a() == 0 ? job : job.swapped());
    return product != null && OpenBlas.isAvailable() ? product : null;
  }

  /** Finds the largest product whose columns are the output's contiguous axis. */
  private static @Nullable BlasProduct withColumns(Job job) {
    Groups groups = Groups.of(job.axes());
    int unit = Nests.indexOfStride(groups.n(), Role.C, job.dtype().byteSize());
    if (unit < 0 || !longEnough(groups.n().get(unit), groups.n())) {
      return null;
    }
    Axis n = groups.n().get(unit);
    BlasProduct best = null;
    long largest = 0;
    for (Axis m : groups.m()) {
      for (Axis k : groups.k()) {
        Gemm gemm =
            longEnough(m, groups.m()) && longEnough(k, groups.k()) ? gemm(job, m, n, k) : null;
        if (gemm != null && m.extent() * k.extent() > largest) {
          List<Axis> loops = new ArrayList<>(job.axes());
          List.of(m, n, k).forEach(loops::remove);
          best = new BlasProduct(job, gemm, Nests.sorted(loops, Role.C));
          largest = m.extent() * k.extent();
        }
      }
    }
    return best;
  }

  private static boolean longEnough(Axis side, List<Axis> group) {
    return side.extent() >= (group.size() == 1 ? LEAST_SIDE : LEAST_LOOPED_SIDE);
  }

  private static @Nullable Gemm gemm(Job job, Axis m, Axis n, Axis k) {
    long unit = job.dtype().byteSize();
    return Gemm.of(
        job.dtype(),
        new Gemm.Matrix(m.extent(), k.extent(), m.a() / unit, k.a() / unit),
        new Gemm.Matrix(k.extent(), n.extent(), k.b() / unit, n.b() / unit),
        m.c() / unit);
  }

  void run() {
    Odometer at = new Odometer(loops, 0);
    try (OpenBlas.Turn _ = OpenBlas.takeTurn()) {
      do {
        gemm.run(
            job.a().address() + at.a(),
            job.b().address() + at.b(),
            job.c().address() + at.c(),
            job.add() || at.revisitsOutput());
      } while (at.advance());
    }
  }
}
