package dev.tartan.internal.einsum;

import dev.tartan.Tensor;
import dev.tartan.array.internal.Axes;
import java.util.List;

/** {@code numpy.matmul} as an einsum. */
public final class Matmul {
  private Matmul() {}

  /** Multiplies the last two axes, and broadcasts the others. A vector's axis is dropped. */
  public static Tensor of(Tensor a, Tensor b) {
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
    return Request.of(spec(a.ndim(), b.ndim()), List.of(a, b)).evaluate();
  }

  private static String spec(int left, int right) {
    if (left == 1) {
      return right == 1 ? "k,k->" : "k,...kj->...j";
    }
    return right == 1 ? "...ik,k->...i" : "...ik,...kj->...ij";
  }

  private static IllegalArgumentException error(Tensor a, Tensor b, String cause) {
    return new IllegalArgumentException(
        "matmul of shapes "
            + Axes.format(a.shape())
            + " and "
            + Axes.format(b.shape())
            + ": "
            + cause);
  }
}
