package dev.tartan.array.internal.contract;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Elements;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.contract.Job.Operand;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.copy.Nests;
import dev.tartan.array.internal.copy.Odometer;
import java.util.ArrayList;
import java.util.List;

/**
 * Complex contractions as real ones. The two parts of {@code a} become one more summed axis, those
 * of the output one more kept axis, and each element x + iy of {@code b} the matrix [x y; -y x].
 */
final class ComplexProduct {
  private ComplexProduct() {}

  /** The real job for a complex {@code a} and a real {@code b}: each part is scaled alone. */
  static Job byReal(Job job) {
    List<Axis> axes = new ArrayList<>(job.axes());
    axes.add(new Axis(2, job.a().dtype().byteSize() / 2, 0, job.dtype().byteSize() / 2));
    return new Job(job.ring(), parts(job.a()), job.b(), parts(job.c()), axes, job.add());
  }

  /** The estimate for {@link #run}, in the unit of {@link Engine#cycles}. */
  static double cycles(Job job) {
    double expanded = (double) Math.min(job.elements(Role.A), job.elements(Role.B));
    return 2 * (double) job.work() + 20 * expanded + 4 * (double) job.elements(Role.C);
  }

  /** Runs a job whose three arrays have one complex type. */
  static void run(Job job) {
    DType real = job.dtype().realType();
    long part = real.byteSize();
    Groups groups = Groups.of(job.axes());
    // Laid out so that the new axes adjoin the old ones just as they do in a and c.
    List<Axis> axes = new ArrayList<>(groups.m());
    List<Axis> moves = new ArrayList<>();
    long rowBytes = place(Nests.sorted(groups.n(), Role.C), 2 * part, axes, moves);
    long bytes = place(Nests.sorted(groups.k(), Role.A), 2 * rowBytes, axes, moves);
    bytes = place(groups.batch(), bytes, axes, moves);
    axes.add(new Axis(2, 0, part, part));
    axes.add(new Axis(2, part, rowBytes, 0));
    Strided matrices = Strided.empty(real, bytes / part);
    try {
      expand(real, job.b().address(), matrices.address(), rowBytes, moves);
      Routes.run(
          new Job(
              job.ring(), parts(job.a()), Operand.of(matrices), parts(job.c()), axes, job.add()));
    } finally {
      matrices.release();
    }
  }

  /** Gives the axes that move in {@code b} the next strides of its real form. */
  private static long place(List<Axis> group, long firstStride, List<Axis> axes, List<Axis> moves) {
    long stride = firstStride;
    for (Axis axis : group) {
      if (axis.b() == 0) {
        axes.add(axis);
      } else {
        axes.add(axis.withStride(Role.B, stride));
        moves.add(new Axis(axis.extent(), axis.b(), 0, stride));
        stride *= axis.extent();
      }
    }
    return stride;
  }

  private static void expand(
      DType real, long source, long target, long rowBytes, List<Axis> moves) {
    long part = real.byteSize();
    Odometer at = new Odometer(moves, 0);
    do {
      double x = Elements.getDouble(real, source + at.a());
      double y = Elements.getDouble(real, source + at.a() + part);
      long matrix = target + at.c();
      Elements.setDouble(real, matrix, x);
      Elements.setDouble(real, matrix + part, y);
      Elements.setDouble(real, matrix + rowBytes, -y);
      Elements.setDouble(real, matrix + rowBytes + part, x);
    } while (at.advance());
  }

  private static Operand parts(Operand complex) {
    return new Operand(complex.dtype().realType(), complex.address());
  }
}
