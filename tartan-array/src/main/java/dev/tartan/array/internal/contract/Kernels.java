package dev.tartan.array.internal.contract;

import dev.tartan.array.DType;
import dev.tartan.array.internal.ClassClones;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.simd.SemiringKernels;
import java.lang.invoke.MethodHandles;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Finds the innermost loops for a job. */
final class Kernels {
  private static final ClassClones<PortableKernel> DOUBLES =
      new ClassClones<>(MethodHandles.lookup(), DoublePortableKernel.class, PortableKernel.class);
  private static final ClassClones<PortableKernel> LONGS =
      new ClassClones<>(MethodHandles.lookup(), LongPortableKernel.class, PortableKernel.class);

  private record Recent(SemiringOps ring, PortableKernel kernel) {}

  /** By element type: spares a small contraction the search of the copies, and its lock. */
  private static final AtomicReferenceArray<@Nullable Recent> RECENT =
      new AtomicReferenceArray<>(DType.values().length);

  private Kernels() {}

  /** Whether kernels compute in this type directly. */
  static boolean computeIn(DType dtype) {
    return dtype.isFloating() || dtype == DType.INT32 || dtype == DType.INT64;
  }

  static @Nullable SimdKernel simd(Job job) {
    return Simd.AVAILABLE ? SemiringKernels.find(job.ring().kind(), job.dtype()) : null;
  }

  @SuppressWarnings({"EnumOrdinal", "ReferenceEquality"})
  static PortableKernel portable(Job job) {
    SemiringOps ring = job.ring();
    DType dtype = job.dtype();
    Recent recent = RECENT.get(dtype.ordinal());
    if (recent == null || recent.ring != ring) {
      recent = new Recent(ring, copyFor(ring, dtype));
      RECENT.set(dtype.ordinal(), recent);
    }
    return recent.kernel;
  }

  private static PortableKernel copyFor(SemiringOps ring, DType dtype) {
    int bytes = dtype.byteSize();
    return dtype.isFloating()
        ? DOUBLES.with(ring.doubleAdd(), ring.doubleMultiply(), ring.zero(), bytes)
        : LONGS.with(ring.longAdd(dtype), ring.longMultiply(dtype), ring.longZero(dtype), bytes);
  }
}
