package dev.tartan.array.internal.contract;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.blas.Gemm;
import dev.tartan.array.internal.blas.OpenBlas;
import dev.tartan.array.internal.blas.Product;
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

  private @Nullable Product gemm(long rows, long columns) {
    return BlasProduct.gemm(job, m.withExtent(rows), n.withExtent(columns), k);
  }

  /** Runs on up to {@code threads} threads, which share out the blocks of the upper triangle. */
  void run(int threads) {
    int wanted = threads == 1 ? 1 : 2 * (int) Math.ceil(Math.sqrt(threads / 2.0));
    int strips =
        (int)
            Math.clamp(
                wanted, Math.ceilDiv(m.extent(), Calls.LONGEST_SIDE), m.extent() / LEAST_SIDE);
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

    long a = job.a().address() + top * m.a();
    try (OpenBlas.Turn _ = OpenBlas.takeTurn()) {
      if (top == left) {
        triangle(a, rows, output(top, top));
        mirrorTriangle(top, rows);
      } else {
        requireNonNull(gemm(rows, columns))
            .run(a, job.b().address() + left * n.b(), output(top, left), false);
        mirror(top, rows, left, columns);
      }
    }
  }

  private void triangle(long a, long side, long output) {
    long unit = n.c();
    long depth = Calls.of(job.dtype(), side, side, k.extent(), false).depth();
    for (long p = 0; p < k.extent(); p += depth) {
      Interruption.check();
      var left = new Gemm.Matrix(side, Math.min(depth, k.extent() - p), m.a() / unit, k.a() / unit);
      var right = new Gemm.Matrix(left.columns(), side, left.columnStride(), left.rowStride());
      requireNonNull(Gemm.of(job.dtype(), left, right, m.c() / unit))
          .runUpperGram(a + p * k.a(), output, p > 0);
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
