package dev.tartan.internal.composite.linalg;

import dev.tartan.array.internal.Axes;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Worlds;
import java.util.List;

/** {@code numpy.matmul}, which refuses some shapes that its einsum would take. */
public final class Matmul {
  private Matmul() {}

  /** Multiplies the last two axes, and broadcasts the others. A vector's axis is dropped. */
  public static Value of(Value first, Value second) {
    List<Value> operands = Worlds.common(List.of(first, second));
    Value a = operands.getFirst();
    Value b = operands.getLast();
    if (a.ndim() == 0 || b.ndim() == 0) {
      throw error(a, b, "a scalar has no axis to sum over; use mul");
    }
    long columns = a.extent(-1);
    long rows = b.extent(b.ndim() == 1 ? 0 : -2);
    // Einsum would stretch an extent of 1.
    if (columns != rows) {
      throw error(a, b, "the summed axes have sizes " + columns + " and " + rows);
    }
    for (int back = 3; back <= Math.min(a.ndim(), b.ndim()); back++) {
      long left = a.extent(-back);
      long right = b.extent(-back);
      if (left != right && left != 1 && right != 1) {
        throw error(a, b, "batch axes of sizes " + left + " and " + right + " do not broadcast");
      }
    }
    return a.matmul(b);
  }

  private static IllegalArgumentException error(Value a, Value b, String cause) {
    return new IllegalArgumentException(
        "matmul of shapes "
            + Axes.format(a.shape())
            + " and "
            + Axes.format(b.shape())
            + ": "
            + cause);
  }
}
