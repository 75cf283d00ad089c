package dev.tartan.array.internal.contract;

import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.blas.Gemm;
import dev.tartan.array.internal.blas.Gemv;
import dev.tartan.array.internal.blas.OpenBlas;
import dev.tartan.array.internal.blas.Product;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.copy.Nests;
import dev.tartan.array.internal.copy.Odometer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job that is a loop over plain matrix or matrix-vector products, each of which OpenBLAS takes as
 * it lies.
 */
record BlasProduct(Job job, Product product, List<Axis> loops, double cycles) implements Engine {
  /** Stands in for the rows, columns or sum that a product lacks. */
  private static final Axis SINGLE = new Axis(1, 0, 0, 0);

  /** Returns the quickest such loop, if there is one. */
  static @Nullable BlasProduct find(Job job) {
    Groups groups = Groups.of(job.axes());
    if (groups.m().isEmpty() || groups.n().isEmpty()) {
      Job tall = groups.n().isEmpty() ? job : job.swapped();
      return job.dtype().isComplex() ? withColumns(tall) : withVector(tall);
    }
    int unit = Nests.indexOfStride(job.axes(), Role.C, job.dtype().byteSize());
    return unit < 0 ? null : withColumns(job.axes().get(unit).a() == 0 ? job : job.swapped());
  }

  private static @Nullable BlasProduct withVector(Job job) {
    Groups groups = Groups.of(job.axes());
    long unit = job.dtype().byteSize();
    BlasProduct best = null;
    for (Axis m : orSingle(groups.m())) {
      for (Axis k : orSingle(groups.k())) {
        double size = (double) m.extent() * (double) k.extent();
        double each = 200 + size * (double) unit / 24 + 3.0 * (double) (m.extent() + k.extent());
        double cycles = each * (double) job.work() / size;
        var a = matrix(m.extent(), k.extent(), m.a() / unit, k.a() / unit);
        Gemv gemv = Gemv.of(job.dtype(), a, step(k, k.b() / unit), step(m, m.c() / unit));
        if (gemv != null && (best == null || cycles < best.cycles)) {
          best = new BlasProduct(job, gemv, loopsAround(job, m, k), cycles);
        }
      }
    }
    return best;
  }

  private static List<Axis> loopsAround(Job job, Axis... inner) {
    List<Axis> loops = new ArrayList<>(job.axes());
    for (Axis axis : inner) {
      loops.remove(axis);
    }
    return Nests.sorted(loops, Role.C);
  }

  private static @Nullable BlasProduct withColumns(Job job) {
    Groups groups = Groups.of(job.axes());
    int unit = Nests.indexOfStride(groups.n(), Role.C, job.dtype().byteSize());
    if (unit < 0 && !groups.n().isEmpty()) {
      return null;
    }
    Axis n = unit < 0 ? SINGLE : groups.n().get(unit);
    BlasProduct best = null;
    for (Axis m : orSingle(groups.m())) {
      for (Axis k : orSingle(groups.k())) {
        long calls = job.work() / m.extent() / n.extent() / k.extent();
        double cycles =
            (double) calls
                * Calls.cycles(
                    job.dtype(),
                    m.extent(),
                    n.extent(),
                    k.extent(),
                    Calls.suitsThinCalls(k.b(), n.b() / job.dtype().byteSize()));
        Product gemm = best == null || cycles < best.cycles ? gemm(job, m, n, k) : null;
        if (gemm != null) {
          best = new BlasProduct(job, gemm, loopsAround(job, m, n, k), cycles);
        }
      }
    }
    return best;
  }

  static @Nullable Product gemm(Job job, Axis m, Axis n, Axis k) {
    long unit = job.dtype().byteSize();
    return Calls.product(
        job.dtype(),
        matrix(m.extent(), k.extent(), m.a() / unit, k.a() / unit),
        matrix(k.extent(), n.extent(), k.b() / unit, n.b() / unit),
        m.extent() == 1 ? n.extent() : m.c() / unit);
  }

  /** A matrix with the strides that CBLAS wants along an axis of one element. */
  static Gemm.Matrix matrix(long rows, long columns, long rowStride, long columnStride) {
    long across = columns == 1 ? 1 : columnStride;
    return new Gemm.Matrix(rows, columns, rows > 1 ? rowStride : across == 1 ? columns : 1, across);
  }

  private static long step(Axis axis, long stride) {
    return axis.extent() == 1 ? 1 : stride;
  }

  private static List<Axis> orSingle(List<Axis> group) {
    return group.isEmpty() ? List.of(SINGLE) : group;
  }

  @Override
  public void run() {
    run(job.a().address(), job.b().address(), job.c().address(), job.add());
  }

  /** Runs on arrays that are laid out as the job's are. */
  void run(long a, long b, long c, boolean add) {
    Odometer at = new Odometer(loops, 0);
    try (OpenBlas.Turn _ = OpenBlas.takeTurn()) {
      do {
        Interruption.check();
        product.run(a + at.a(), b + at.b(), c + at.c(), add || at.revisitsOutput());
      } while (at.advance());
    }
  }
}
