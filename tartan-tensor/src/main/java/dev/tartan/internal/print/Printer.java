package dev.tartan.internal.print;

import dev.tartan.Tensor;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.ArrayText;
import dev.tartan.array.internal.index.ElementText;
import dev.tartan.internal.create.Export;
import dev.tartan.internal.shape.Slicing;
import dev.tartan.internal.shape.Splits;
import java.util.Arrays;

/** Prints as NumPy does, fetching only the elements that are shown. */
public final class Printer {
  private Printer() {}

  public static String format(Tensor tensor) {
    long[] shape = tensor.shape();
    long[] shown = new long[shape.length];
    Arrays.setAll(
        shown, axis -> ArrayText.isAbridged(shape, axis) ? 2 * ArrayText.EDGE : shape[axis]);
    try (MemoryScope _ = MemoryScope.open()) {
      Strided corners = Strided.empty(tensor.dtype(), shown);
      fetch(tensor, Slicing.all(shape), corners, 0);
      return ArrayText.of(shape, ElementText.of(corners));
    }
  }

  /** Fills {@code target} with both ends of each abridged axis from {@code axis} on. */
  private static void fetch(Tensor tensor, Slice[] box, Strided target, int axis) {
    if (axis == box.length) {
      target.copyFrom(Splits.whole(Export.dense(Slicing.of(tensor, box))));
    } else if (target.extent(axis) == tensor.extent(axis)) {
      fetch(tensor, box, target, axis + 1);
    } else {
      long edge = ArrayText.EDGE;
      box[axis] = new Slice(0, 1, edge);
      fetch(tensor, box, target.slice(axis, 0, edge), axis + 1);
      box[axis] = new Slice(tensor.extent(axis) - edge, 1, edge);
      fetch(tensor, box, target.slice(axis, edge, 2 * edge), axis + 1);
    }
  }
}
