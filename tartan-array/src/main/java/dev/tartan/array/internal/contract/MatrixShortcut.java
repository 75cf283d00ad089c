package dev.tartan.array.internal.contract;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.blas.Gemm;
import dev.tartan.array.internal.contract.Job.Operand;
import dev.tartan.array.internal.copy.Axis;
import dev.tartan.array.internal.copy.Axis.Role;
import dev.tartan.array.internal.copy.CopyPlan;
import dev.tartan.array.internal.copy.Nests;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job as calls to OpenBLAS, on whole copies of those small arrays that are not matrices. */
record MatrixShortcut(
    BlasProduct product,
    boolean swapped,
    @Nullable Packing a,
    @Nullable Packing b,
    @Nullable Packing c)
    implements Shortcut {

  /** Larger arrays would leave the cache with their copies, so they are copied in blocks. */
  private static final long MOST_BYTES = 1 << 20;

  private static final double COPY_CYCLES = 300;
  private static final double COPIED_BYTE_CYCLES = 0.25;

  /** The copies between an array and its form as matrices; only the output is copied back. */
  private record Packing(CopyPlan in, @Nullable CopyPlan back, long bytes) {}

  /** The quicker of the job in place and on copies, if OpenBLAS can take either. */
  static @Nullable MatrixShortcut of(Job given) {
    DType dtype = given.dtype();
    // The two addresses only tell the inputs apart.
    Job job =
        new Job(
            given.ring(),
            new Operand(dtype, 0),
            new Operand(dtype, 1),
            given.c(),
            given.axes(),
            false);
    MatrixShortcut direct = finish(job, null, null, null);
    MatrixShortcut copying = copying(job);
    return copying == null || (direct != null && direct.cycles() <= copying.cycles())
        ? direct
        : copying;
  }

  private static @Nullable MatrixShortcut copying(Job job) {
    if (job.traffic() * job.dtype().byteSize() > MOST_BYTES) {
      return null;
    }
    Groups groups = Groups.of(job.axes());
    Role input = job.elements(Role.A) >= job.elements(Role.B) ? Role.A : Role.B;
    List<Axis> m = Nests.sorted(groups.m(), larger(job, Role.A));
    List<Axis> n = Nests.sorted(groups.n(), larger(job, Role.B));
    List<Axis> k = Nests.sorted(groups.k(), input);
    List<Axis> axes = new ArrayList<>(job.axes());
    Packing a = pack(job, Role.A, m, k, axes);
    Packing b = pack(job, Role.B, n, k, axes);
    Packing c = pack(job, Role.C, m, n, axes);
    return finish(job.with(Role.C, job.c(), axes, false), a, b, c);
  }

  private static Role larger(Job job, Role input) {
    return job.elements(input) > job.elements(Role.C) ? input : Role.C;
  }

  /**
   * Unless the array is a matrix in these two groups, gives it a copy's strides in {@code axes}.
   */
  private static @Nullable Packing pack(
      Job job, Role role, List<Axis> first, List<Axis> second, List<Axis> axes) {
    int elementBytes = job.dtype().byteSize();
    Gemm.Matrix matrix =
        BlasProduct.matrix(
            Nests.count(first),
            Nests.count(second),
            BlasBlock.stride(first, role, elementBytes),
            BlasBlock.stride(second, role, elementBytes));
    if (matrix.fits()) {
      return null;
    }
    boolean firstIsInner =
        BlockedBlasProduct.shortestStride(first, role)
            <= BlockedBlasProduct.shortestStride(second, role);
    List<Axis> order = new ArrayList<>(firstIsInner ? first : second);
    order.addAll(firstIsInner ? second : first);
    order.addAll(Groups.of(job.axes()).batch());
    List<Axis> unplaced = new ArrayList<>(job.axes());
    List<Axis> in = new ArrayList<>();
    List<Axis> back = new ArrayList<>();
    long stride = elementBytes;
    for (Axis axis : order) {
      int index = unplaced.indexOf(axis);
      unplaced.set(index, axis.withExtent(0));
      axes.set(index, axes.get(index).withStride(role, stride));
      in.add(new Axis(axis.extent(), axis.stride(role), 0, stride));
      back.add(new Axis(axis.extent(), stride, 0, axis.stride(role)));
      stride *= axis.extent();
    }
    return new Packing(
        CopyPlan.of(elementBytes, in),
        role == Role.C ? CopyPlan.of(elementBytes, back) : null,
        stride);
  }

  private static @Nullable MatrixShortcut finish(
      Job job, @Nullable Packing a, @Nullable Packing b, @Nullable Packing c) {
    BlasProduct product = BlasProduct.find(job);
    return product == null
        ? null
        : new MatrixShortcut(product, !product.job().a().equals(job.a()), a, b, c);
  }

  private static long bytes(@Nullable Packing packing) {
    return packing == null ? 0 : Math.ceilDiv(packing.bytes, 64) * 64;
  }

  @Override
  public double cycles() {
    long bytes = bytes(a) + bytes(b) + bytes(c);
    return product.cycles() + (bytes == 0 ? 0 : COPY_CYCLES + COPIED_BYTE_CYCLES * (double) bytes);
  }

  @Override
  public void run(long left, long right, long out, boolean add) {
    long bytes = bytes(a) + bytes(b) + bytes(c);
    if (bytes == 0) {
      multiply(left, right, out, add);
      return;
    }
    Strided copies = Strided.empty(DType.INT8, bytes);
    try {
      long outCopy = copies.address() + bytes(a) + bytes(b);
      multiply(
          load(a, left, copies.address()),
          load(b, right, copies.address() + bytes(a)),
          c == null ? out : add ? load(c, out, outCopy) : outCopy,
          add);
      if (c != null && c.back != null) {
        c.back.runHere(outCopy, out);
      }
    } finally {
      copies.release();
    }
  }

  private void multiply(long left, long right, long out, boolean add) {
    product.run(swapped ? right : left, swapped ? left : right, out, add);
  }

  /** Returns where the array lies as matrices. */
  private static long load(@Nullable Packing packing, long array, long copy) {
    if (packing == null) {
      return array;
    }
    packing.in.runHere(array, copy);
    return copy;
  }
}
