package dev.tartan.array.internal.contract;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.blas.Gemm;
import dev.tartan.array.internal.blas.OpenBlas;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.CopyPlan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A real matrix times its own transpose: OpenBLAS computes one triangle, which is mirrored. */
record Gram(Job job, Axis m, Axis n, Axis k) {
  /** Below this, the triangle's ragged edge eats up the saving. */
  private static final int LEAST_SIDE = 32;

  /** Triangles up to this size are mirrored an element at a time. */
  private static final int SMALL_TRIANGLE = 32;

  static @Nullable Gram find(Job job) {
    if (!job.a().equals(job.b())
        || job.add()
        || job.axes().size() != 3
        || job.a().dtype() != job.dtype()
        || !job.dtype().isFloating()
        || !Routes.suitsBlas(job)) {
      return null;
    }
    Groups groups = Groups.of(job.axes());
    if (groups.m().size() != 1 || groups.n().size() != 1 || groups.k().size() != 1) {
      return null;
    }
    Axis m = groups.m().getFirst();
    Axis n = groups.n().getFirst();
    Axis k = groups.k().getFirst();
    if (m.extent() != n.extent() || m.a() != n.b() || k.a() != k.b() || m.extent() < LEAST_SIDE) {
      return null;
    }
    Gram gram = m.c() < n.c() ? new Gram(job, n.swapped(), m.swapped(), k) : new Gram(job, m, n, k);
    boolean plain =
        gram.n.c() == job.dtype().byteSize() && gram.gemm(m.extent(), n.extent()) != null;
    return plain && OpenBlas.isAvailable() ? gram : null;
  }

  private @Nullable Gemm gemm(long rows, long columns) {
    return BlasProduct.gemm(job, m.withExtent(rows), n.withExtent(columns), k);
  }

  /** Runs on up to {@code threads} threads, which share out the blocks of the upper triangle. */
  void run(int threads) {
    int wanted = threads == 1 ? 1 : 2 * (int) Math.ceil(Math.sqrt(threads / 2.0));
    int strips = (int) Math.min(wanted, m.extent() / LEAST_SIDE);
    List<Runnable> blocks = new ArrayList<>();
    // Those on the diagonal are half the work, so they come last.
    for (int offset = strips - 1; offset >= 0; offset--) {
      for (int i = 0; i + offset < strips; i++) {
        long top = Parallel.boundary(m.extent(), strips, i);
        long rows = Parallel.boundary(m.extent(), strips, i + 1) - top;
        long left = Parallel.boundary(m.extent(), strips, i + offset);
        long columns = Parallel.boundary(m.extent(), strips, i + offset + 1) - left;
        blocks.add(() -> compute(top, rows, left, columns));
      }
    }
    Parallel.tasks(blocks.size(), i -> blocks.get(i).run());
  }

  private void compute(long top, long rows, long left, long columns) {
    Gemm gemm = requireNonNull(gemm(rows, columns));
    long a = job.a().address() + top * m.a();
    try (OpenBlas.Turn _ = OpenBlas.takeTurn()) {
      if (top == left) {
        gemm.runUpperGram(a, output(top, top));
        mirrorTriangle(top, rows);
      } else {
        gemm.run(a, job.b().address() + left * n.b(), output(top, left), false);
        mirror(top, rows, left, columns);
      }
    }
  }

  private void mirrorTriangle(long corner, long side) {
    if (side > SMALL_TRIANGLE) {
      long half = side / 2;
      mirrorTriangle(corner, half);
      mirror(corner, half, corner + half, side - half);
      mirrorTriangle(corner + half, side - half);
      return;
    }
    for (long i = corner; i < corner + side; i++) {
      for (long j = i + 1; j < corner + side; j++) {
        Raw.copy(output(i, j), output(j, i), n.c());
      }
    }
  }

  private void mirror(long top, long rows, long left, long columns) {
    List<Axis> moves = List.of(new Axis(columns, n.c(), 0, m.c()), new Axis(rows, m.c(), 0, n.c()));
    CopyPlan.of(job.dtype().byteSize(), moves).runHere(output(top, left), output(left, top));
  }

  private long output(long row, long column) {
    return job.c().address() + row * m.c() + column * n.c();
  }
}
