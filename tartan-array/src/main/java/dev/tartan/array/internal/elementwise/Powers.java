package dev.tartan.array.internal.elementwise;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Raw;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Raises real numbers to powers, and hands the most common exponents to operations of their own,
 * which have SIMD loops. The choice is made for each element, so a result does not depend on
 * whether its exponent was a scalar.
 */
public final class Powers implements Loop {
  private final DType dtype;
  private final int bytes;
  private final Loop general;

  Powers(DType dtype, Loop general) {
    this.dtype = dtype;
    this.general = general;
    bytes = dtype.byteSize();
  }

  /** Returns the operation of one operand that gives the bits of POW with this exponent, if any. */
  public static @Nullable Op withExponent(double exponent) {
    int halves = (int) (2 * exponent);
    return halves != 2 * exponent
        ? null
        : switch (halves) {
          case -4 -> Op.INVERSE_SQUARE;
          case -3 -> Op.INVERSE_THREE_HALVES_POWER;
          case -2 -> Op.RECIPROCAL;
          case -1 -> Op.INVERSE_HALF_POWER;
          case 1 -> Op.HALF_POWER;
          case 2 -> Op.POSITIVE;
          case 3 -> Op.THREE_HALVES_POWER;
          case 4 -> Op.SQUARE;
          case 6 -> Op.CUBE;
          case 8 -> Op.FOURTH_POWER;
          default -> null;
        };
  }

  @Override
  public void run(long out, long x, long y, long z, int n) {
    long end = (long) n * bytes;
    for (long at = 0, stop; at < end; at = stop) {
      Op op = operationAt(y + at);
      stop = at + bytes;
      if (op != null) {
        long same =
            MemorySegment.mismatch(
                Raw.MEMORY, y + at, y + end - bytes, Raw.MEMORY, y + stop, y + end);
        stop = same < 0 ? end : stop + same / bytes * bytes;
      }
      while (op == null && stop < end && operationAt(y + stop) == null) {
        stop += bytes;
      }
      Loop loop = op == null ? general : Kernels.of(op, dtype).loop();
      loop.run(out + at, x + at, y + at, 0, (int) ((stop - at) / bytes));
    }
  }

  private @Nullable Op operationAt(long address) {
    return withExponent(bytes == Float.BYTES ? Raw.getFloat(address) : Raw.getDouble(address));
  }
}
