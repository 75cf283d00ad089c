package dev.tartan.array.internal.elementwise;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Raw;
import org.jspecify.annotations.Nullable;

/**
 * The loops of one operation for one type.
 *
 * @param input the type that every operand is cast to
 * @param fold present if reductions can use the operation
 */
public record Kernel(DType input, DType output, Loop loop, @Nullable Fold fold) {
  private record Copying(int bytes) implements Loop {
    @Override
    public void run(long out, long x, long y, long z, int n) {
      Raw.copy(x, out, (long) n * bytes);
    }
  }

  private record Partwise(Loop real) implements Loop {
    @Override
    public void run(long out, long x, long y, long z, int n) {
      real.run(out, x, y, z, 2 * n);
    }
  }

  /** Returns the kernel that passes on its one operand, as {@code dtype}. */
  public static Kernel identity(DType dtype) {
    return new Kernel(dtype, dtype, new Copying(dtype.byteSize()), null);
  }

  public boolean isIdentity() {
    return loop instanceof Copying;
  }

  boolean isPartwise() {
    return loop instanceof Partwise;
  }

  /** Applies this real kernel to both parts of complex numbers. */
  Kernel partwise(DType complex) {
    Fold real = fold;
    return new Kernel(
        complex,
        complex,
        new Partwise(loop),
        real == null
            ? null
            : (out, rows, step, count, n) -> real.run(out, rows, step, count, 2 * n));
  }
}
