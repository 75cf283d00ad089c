package dev.tartan.array.internal.contract;

import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.copy.Box;
import dev.tartan.array.internal.copy.Odometer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Contracts in place, box by box, with no packing: for dot, matrix-vector, outer and elementwise
 * products and batches of tiny matrices, which use each element too seldom to repay a copy.
 */
final class LoopNest implements Engine {
  private static final long GATHER_POINTS = 2048;
  private static final long STREAM_POINTS = 1 << 15;
  private static final long RUN_BYTES = 1 << 14;

  private final Job job;
  private final @Nullable GatedKernel simd;

  /** The axis that vectors run along, if {@link #simd} is there. */
  private final int run;

  private LoopNest(Job job, @Nullable GatedKernel simd, int run) {
    this.job = job;
    this.simd = simd;
    this.run = run;
  }

  /** Contracts a job that is small enough to be a single box. */
  static void runTiny(Job job) {
    Kernels.portable(job)
        .gather(
            job.a().address(),
            job.b().address(),
            job.c().address(),
            new OffsetTables(job.axes()),
            job.add());
  }

  /** Plans with vectors along the best axis that is contiguous wherever it moves, if any is. */
  static LoopNest of(Job job) {
    GatedKernel simd = Kernels.simd(job);
    LoopNest best = new LoopNest(job, null, -1);
    if (simd == null || !simd.streams()) {
      return best;
    }
    long unit = job.dtype().byteSize();
    for (int i = 0; i < job.axes().size(); i++) {
      Axis axis = job.axes().get(i);
      boolean contiguous =
          (axis.a() == unit || axis.b() == unit)
              && (axis.a() == unit || axis.a() == 0)
              && (axis.b() == unit || axis.b() == 0)
              && (axis.c() == unit || axis.c() == 0);
      if (contiguous && axis.extent() * unit >= Simd.VECTOR_BYTES) {
        LoopNest candidate = new LoopNest(axis.a() == unit ? job : job.swapped(), simd, i);
        best = candidate.cycles() < best.cycles() ? candidate : best;
      }
    }
    return best;
  }

  @Override
  public double cycles() {
    double work = (double) job.work();
    double outputs = (double) job.elements(Role.C);
    if (simd == null) {
      return 2 * work + 3 * outputs;
    }
    Axis axis = job.axes().get(run);
    long vectors = Math.ceilDiv(axis.extent() * job.dtype().byteSize(), Simd.VECTOR_BYTES);
    double vectorsPerElement = (double) vectors / (double) axis.extent();
    // An operand that is broadcast along the vectors is read an element at a time.
    double broadcasts = axis.b() == 0 ? (double) job.elements(Role.B) : 0;
    return 1.5 * work * vectorsPerElement
        + 3 * work / (double) axis.extent()
        + broadcasts
        + outputs * (axis.c() == 0 ? 20 : 2 * vectorsPerElement);
  }

  @Override
  public void run() {
    Box box = new Box(job.axes());
    if (simd != null) {
      box.set(run, RUN_BYTES / job.dtype().byteSize());
    }
    box.grow(simd == null ? GATHER_POINTS : STREAM_POINTS, job.weights());
    for (Box.Piece piece : box.pieces()) {
      run(piece);
    }
  }

  private void run(Box.Piece piece) {
    List<Axis> inner = new ArrayList<>(piece.inner());
    boolean vectors =
        simd != null && inner.get(run).extent() * job.dtype().byteSize() >= Simd.VECTOR_BYTES;
    Axis along = vectors ? inner.remove(run) : null;
    inner.sort(Comparator.comparingLong(Axis::shortestStride));
    OffsetTables tables = new OffsetTables(inner);
    PortableKernel portable = Kernels.portable(job);
    Odometer at = new Odometer(outerOrder(piece.outer()), 0);
    do {
      Interruption.check();
      long a = job.a().address() + piece.origin().a() + at.a();
      long b = job.b().address() + piece.origin().b() + at.b();
      long c = job.c().address() + piece.origin().c() + at.c();
      boolean add = job.add() || piece.revisitsOutput() || at.revisitsOutput();
      if (simd == null || along == null) {
        portable.gather(a, b, c, tables, add);
      } else if (along.c() == 0) {
        simd.dots(a, b, c, tables, (int) along.extent(), along.b() != 0, add);
      } else {
        simd.axpys(a, b, c, tables, (int) along.extent(), along.b() != 0, add);
      }
    } while (at.advance());
  }

  /** Walks the largest array in its own order, and finishes with each of its boxes at once. */
  private List<Axis> outerOrder(List<Axis> outer) {
    Role input = job.elements(Role.A) >= job.elements(Role.B) ? Role.A : Role.B;
    Role largest = job.elements(Role.C) > job.elements(input) ? Role.C : input;
    List<Axis> ordered = new ArrayList<>(outer);
    ordered.sort(Comparator.comparingLong(axis -> Math.abs(axis.stride(largest))));
    return ordered;
  }
}
