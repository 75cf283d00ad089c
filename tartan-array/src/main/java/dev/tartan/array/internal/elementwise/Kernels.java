package dev.tartan.array.internal.elementwise;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import org.jspecify.annotations.Nullable;

/** Finds the best loops that this machine has. Threads that race only find the same ones twice. */
public final class Kernels {
  private static final int TYPES = DType.values().length;
  private static final @Nullable Kernel[] OPERATIONS = new Kernel[Op.values().length * TYPES];
  private static final @Nullable RowFold[] ROW_FOLDS = new RowFold[OPERATIONS.length];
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
      kernel = vectorised(op, common);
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
      kernel = new Kernel(from, to, LoopIndex.scalarCast(from, to), null);
      if (from != to) {
        Loop loop =
            new Tiers.OfLoop(kernel, Tiers.UNVECTORISED, () -> LoopIndex.vectorCast(from, to));
        kernel = new Kernel(from, to, loop, null);
      }
      CASTS[slot] = kernel;
    }
    return kernel;
  }

  /** Returns the loop that folds each of some rows. Complex sums have none: sum their parts. */
  @SuppressWarnings("EnumOrdinal")
  public static RowFold rowFold(Op op, DType dtype) {
    int slot = op.ordinal() * TYPES + dtype.ordinal();
    RowFold fold = ROW_FOLDS[slot];
    if (fold == null) {
      RowFold scalar = requireNonNull(LoopIndex.scalarRowFold(dtype, op));
      fold = new Tiers.OfRowFold(scalar, dtype, () -> LoopIndex.vectorRowFold(dtype, op));
      ROW_FOLDS[slot] = fold;
    }
    return fold;
  }

  /** Returns the calls in an operation's vector formula for this very type, or 0 if it has none. */
  public static int vectorCalls(Op op, DType dtype) {
    return LoopIndex.vectorCalls(dtype, op);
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

  private static Kernel vectorised(Op op, DType common) {
    Kernel scalar = scalar(op, common);
    DType input = scalar.input();
    if (input != common) {
      return of(op, input);
    }
    if (scalar.isPartwise()) {
      return of(op, input.realType()).partwise(input);
    }
    if (op == Op.POW && input.isFloating()) {
      return new Kernel(input, input, new Powers(input, scalar.loop()), null);
    }
    int calls = vectorCalls(op, input);
    if (calls == 0) {
      return scalar;
    }
    int effort =
        input.isFloating() && scalar.output() == input ? calls : calls * Tiers.UNVECTORISED;
    Fold fold = scalar.fold();
    return new Kernel(
        input,
        scalar.output(),
        new Tiers.OfLoop(scalar, effort, () -> LoopIndex.vectorLoop(input, op)),
        fold == null ? null : new Tiers.OfFold(fold, input, () -> LoopIndex.vectorFold(input, op)));
  }
}
