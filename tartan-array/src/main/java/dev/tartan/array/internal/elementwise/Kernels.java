package dev.tartan.array.internal.elementwise;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Simd;
import org.jspecify.annotations.Nullable;

/** Finds the best loops that this machine has. Threads that race only find the same ones twice. */
public final class Kernels {
  private static final int TYPES = DType.values().length;
  private static final @Nullable Kernel[] OPERATIONS = new Kernel[Op.values().length * TYPES];
  private static final @Nullable Kernel[] CASTS = new Kernel[TYPES * TYPES];

  private Kernels() {}

  /**
   * Returns the kernel for operands that promote to {@code common}.
   *
   * @throws IllegalArgumentException if the operation is not defined for them
   */
  @SuppressWarnings("EnumOrdinal") // A table lookup, on the path of every small operation.
  public static Kernel of(Op op, DType common) {
    int slot = op.ordinal() * TYPES + common.ordinal();
    Kernel kernel = OPERATIONS[slot];
    if (kernel == null) {
      kernel = vectorised(op, scalar(op, common));
      OPERATIONS[slot] = kernel;
    }
    return kernel;
  }

  /** Returns the kernel that converts one type to another. */
  @SuppressWarnings("EnumOrdinal")
  public static Kernel cast(DType from, DType to) {
    int slot = from.ordinal() * TYPES + to.ordinal();
    Kernel kernel = CASTS[slot];
    if (kernel == null) {
      Loop vector = Simd.AVAILABLE ? LoopIndex.vectorCast(from, to) : null;
      kernel = new Kernel(from, to, vector != null ? vector : LoopIndex.scalarCast(from, to), null);
      CASTS[slot] = kernel;
    }
    return kernel;
  }

  /** Returns the kernel whose loops take the elements strictly one after another. */
  public static Kernel scalar(Op op, DType common) {
    Kernel kernel = LoopIndex.scalarKernel(common, op);
    if (kernel == null) {
      throw new IllegalArgumentException(
          op.label() + " is not defined for " + common + " elements; convert them with astype");
    }
    return kernel;
  }

  private static Kernel vectorised(Op op, Kernel scalar) {
    if (scalar.isPartwise()) {
      return of(op, scalar.input().realType()).partwise(scalar.input());
    }
    Loop loop = Simd.AVAILABLE ? LoopIndex.vectorLoop(scalar.input(), op) : null;
    return loop == null
        ? scalar
        : new Kernel(
            scalar.input(), scalar.output(), loop, LoopIndex.vectorFold(scalar.input(), op));
  }
}
