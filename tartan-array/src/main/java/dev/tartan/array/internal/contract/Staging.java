package dev.tartan.array.internal.contract;

import dev.tartan.array.DType;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.blas.OpenBlas;
import dev.tartan.array.internal.contract.Job.Operand;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import java.util.ArrayList;
import java.util.List;

/**
 * Brings a job's arrays to one of the four types that kernels compute in, a bounded block at a
 * time.
 *
 * <p>Narrow integers compute as INT32. Booleans compute as FLOAT32 sums of products, which are zero
 * just where or-and is false. Complex products become real ones of twice the depth and width.
 */
final class Staging {
  /** The most elements of one array that are converted at a time. */
  private static final long BLOCK_ELEMENTS = 1 << 18;

  private Staging() {}

  /** Runs a job on this thread. */
  static void run(Job job) {
    DType dtype = job.dtype();
    if (job.a().dtype() == dtype && job.b().dtype() == dtype && Kernels.computeIn(dtype)) {
      Routes.run(job);
      return;
    }
    if (dtype.isComplex() && job.a().dtype().isComplex() != job.b().dtype().isComplex()) {
      run(ComplexProduct.byReal(job.a().dtype().isComplex() ? job : job.swapped()));
      return;
    }
    convert(job, List.of(Role.values()));
  }

  private static DType laneType(DType dtype) {
    if (dtype == DType.BOOL) {
      return DType.FLOAT32;
    }
    return dtype.isInteger() && dtype != DType.INT64 ? DType.INT32 : dtype;
  }

  /** Converts those of the {@code pending} arrays that need it, and then computes. */
  private static void convert(Job job, List<Role> pending) {
    if (pending.isEmpty()) {
      compute(job);
      return;
    }
    Role role = pending.getFirst();
    List<Role> rest = pending.subList(1, pending.size());
    if (job.operand(role).dtype() == laneType(job.dtype()) && job.dtype() != DType.BOOL) {
      convert(job, rest);
    } else if (job.elements(role) > BLOCK_ELEMENTS) {
      halves(job, role).forEach(half -> convert(half, pending));
    } else {
      runConverted(job, role, rest);
    }
  }

  private static void compute(Job job) {
    if (!job.dtype().isComplex()) {
      Routes.run(job);
      return;
    }
    Engine blas = Routes.blas(job);
    if (blas != null && blas.cycles() < ComplexProduct.cycles(job) && OpenBlas.isAvailable()) {
      blas.run();
    } else {
      Job ordered = job.elements(Role.B) <= job.elements(Role.A) ? job : job.swapped();
      if (ordered.elements(Role.B) > BLOCK_ELEMENTS) {
        halves(ordered, Role.B).forEach(Staging::compute);
      } else {
        ComplexProduct.run(ordered);
      }
    }
  }

  /** Cuts a job in two along an axis of one array. */
  private static List<Job> halves(Job job, Role role) {
    int widest = -1;
    double best = 0;
    for (int i = 0; i < job.axes().size(); i++) {
      Axis axis = job.axes().get(i);
      // Squarish blocks repeat least work; a contiguous axis is cut later than the others.
      double score = (double) axis.extent() * Math.min(1024, Math.abs(axis.stride(role)) + 256);
      if (axis.stride(role) != 0 && score > best) {
        widest = i;
        best = score;
      }
    }
    long extent = job.axes().get(widest).extent();
    return List.of(job.slice(widest, 0, extent / 2), job.slice(widest, extent / 2, extent));
  }

  private static void runConverted(Job job, Role role, List<Role> rest) {
    DType lane = laneType(job.dtype());
    List<Axis> compact = job.compacted(role, lane.byteSize());
    List<Axis> moves = new ArrayList<>();
    for (int i = 0; i < compact.size(); i++) {
      Axis axis = job.axes().get(i);
      if (axis.stride(role) != 0) {
        moves.add(new Axis(axis.extent(), axis.stride(role), 0, compact.get(i).stride(role)));
      }
    }
    Strided block = Strided.empty(lane, job.elements(role));
    try {
      Conversion conversion = new Conversion(job, job.operand(role), Operand.of(block), moves);
      if (role != Role.C || job.add()) {
        conversion.widen();
      }
      Job staged = job.with(role, Operand.of(block), compact, job.add());
      convert(role == Role.C && job.dtype() == DType.BOOL ? counting(staged) : staged, rest);
      if (role == Role.C) {
        conversion.narrow();
      }
    } finally {
      block.release();
    }
  }

  private static Job counting(Job job) {
    return new Job(
        SemiringOps.of(Semiring.PLUS_TIMES), job.a(), job.b(), job.c(), job.axes(), job.add());
  }
}
