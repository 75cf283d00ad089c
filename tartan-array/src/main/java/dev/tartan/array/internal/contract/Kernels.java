package dev.tartan.array.internal.contract;

import static java.util.Objects.requireNonNull;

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

  private static final int TYPES = DType.values().length;
  private static final AtomicReferenceArray<@Nullable GatedKernel> GATED =
      new AtomicReferenceArray<>(SemiringOps.Kind.values().length * TYPES);

  private Kernels() {}

  /** Whether kernels compute in this type directly. */
  static boolean computeIn(DType dtype) {
    return dtype.isFloating() || dtype == DType.INT32 || dtype == DType.INT64;
  }

  @SuppressWarnings("EnumOrdinal")
  static @Nullable GatedKernel simd(Job job) {
    if (!Simd.AVAILABLE) {
      return null;
    }
    SemiringOps.Kind kind = job.ring().kind();
    DType dtype = job.dtype();
    int slot = kind.ordinal() * TYPES + dtype.ordinal();
    if (GATED.get(slot) == null) {
      Twin twin = SemiringTwins.find(kind, dtype);
      if (twin != null) {
        GATED.compareAndSet(slot, null, gated(twin, kind, dtype));
      }
    }
    return GATED.get(slot);
  }

  private static GatedKernel gated(Twin twin, SemiringOps.Kind kind, DType dtype) {
    return new GatedKernel(
        twin, () -> requireNonNull(SemiringKernels.find(kind, dtype)), dtype.byteSize());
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
