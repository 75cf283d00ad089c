package dev.tartan.array.internal.contract;

import dev.tartan.array.DType;
import dev.tartan.array.internal.ClassClones;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.simd.SemiringKernels;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Finds the innermost loops for a job. */
final class Kernels {
  private static final ClassClones<PortableKernel> DOUBLES =
      new ClassClones<>(MethodHandles.lookup(), DoublePortableKernel.class, PortableKernel.class);
  private static final ClassClones<PortableKernel> LONGS =
      new ClassClones<>(MethodHandles.lookup(), LongPortableKernel.class, PortableKernel.class);

  private Kernels() {}

  /** Whether kernels compute in this type directly. */
  static boolean computeIn(DType dtype) {
    return dtype.isFloating() || dtype == DType.INT32 || dtype == DType.INT64;
  }

  static @Nullable SimdKernel simd(Job job) {
    return Simd.AVAILABLE ? SemiringKernels.find(job.ring().kind(), job.dtype()) : null;
  }

  static PortableKernel portable(Job job) {
    SemiringOps ring = job.ring();
    DType dtype = job.dtype();
    int bytes = dtype.byteSize();
    return dtype.isFloating()
        ? DOUBLES.keptBy(ring.add(), ring.doubleAdd(), ring.doubleMultiply(), ring.zero(), bytes)
        : LONGS.keptBy(
            ring.add(), ring.longAdd(dtype), ring.longMultiply(dtype), ring.longZero(dtype), bytes);
  }
}
