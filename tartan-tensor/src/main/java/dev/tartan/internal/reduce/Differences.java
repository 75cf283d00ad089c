package dev.tartan.internal.reduce;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.elementwise.Operations;
import dev.tartan.internal.shape.Slicing;

/** Differences of neighbours. Aligning the two shifted views moves only the blocks' edges. */
public final class Differences {
  private Differences() {}

  public static Tensor of(Tensor x, int n, int axis) {
    if (n < 0) {
      throw new IllegalArgumentException("diff cannot be taken " + n + " times");
    }
    int along = Axes.normalize(axis, x.ndim());
    Op op = x.dtype() == DType.BOOL ? Op.NOT_EQUAL : Op.SUBTRACT;
    Tensor result = x;
    for (int round = 0; round < n && result.extent(along) > 0; round++) {
      long extent = result.extent(along);
      result =
          Operations.apply(
              op,
              Slicing.along(result, along, Slice.resolve(1, extent, 1, extent)),
              Slicing.along(result, along, Slice.resolve(0, extent - 1, 1, extent)));
    }
    return result;
  }
}
