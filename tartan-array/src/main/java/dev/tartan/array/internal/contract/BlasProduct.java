package dev.tartan.array.internal.contract;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Simd;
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
record BlasProduct(Job job, Gemm gemm, List<Axis> loops, double cycles) implements Engine {
  /** A larger output is gone from the cache by the time that OpenBLAS has cleared it. */
  private static final double CACHE_BYTES = 4 << 20;

  /** Returns the quickest such loop, if there is one. */
  static @Nullable BlasProduct find(Job job) {
    int unit = Nests.indexOfStride(job.axes(), Role.C, job.dtype().byteSize());
    if (unit < 0) {
      return null;
    }
    return withColumns(job.axes().get(unit).a() == 0 ? job : job.swapped());
  }

  private static @Nullable BlasProduct withColumns(Job job) {
    Groups groups = Groups.of(job.axes());
    int unit = Nests.indexOfStride(groups.n(), Role.C, job.dtype().byteSize());
    if (unit < 0) {
      return null;
    }
    Axis n = groups.n().get(unit);
    BlasProduct best = null;
    for (Axis m : groups.m()) {
      for (Axis k : groups.k()) {
        long calls = job.work() / m.extent() / n.extent() / k.extent();
        double cycles = (double) calls * cycles(job.dtype(), m.extent(), n.extent(), k.extent());
        Gemm gemm = best == null || cycles < best.cycles ? gemm(job, m, n, k) : null;
        if (gemm != null) {
          List<Axis> loops = new ArrayList<>(job.axes());
          List.of(m, n, k).forEach(loops::remove);
          best = new BlasProduct(job, gemm, Nests.sorted(loops, Role.C), cycles);
        }
      }
    }
    return best;
  }

  /** The estimate for one call, which packs both factors and passes over the output twice. */
  static double cycles(DType dtype, double m, double n, double k) {
    double vectorsPerElement = dtype.byteSize() / (double) Math.max(32, Simd.VECTOR_BYTES);
    double multiplications = (m + 1) * (n + 1) * k * (dtype.isComplex() ? 2 : 1);
    double outputBytes = m * n * dtype.byteSize();
    double moves =
        (m + n) * k * (0.5 + dtype.byteSize() / 16.0)
            + outputBytes / (outputBytes > CACHE_BYTES && k < 256 ? 2 : 8);
    return 400 + 0.55 * vectorsPerElement * multiplications + moves;
  }

  static @Nullable Gemm gemm(Job job, Axis m, Axis n, Axis k) {
    long unit = job.dtype().byteSize();
    return Gemm.of(
        job.dtype(),
        new Gemm.Matrix(m.extent(), k.extent(), m.a() / unit, k.a() / unit),
        new Gemm.Matrix(k.extent(), n.extent(), k.b() / unit, n.b() / unit),
        m.c() / unit);
  }

  @Override
  public void run() {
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
