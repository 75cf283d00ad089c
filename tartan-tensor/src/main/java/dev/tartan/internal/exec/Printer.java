package dev.tartan.internal.exec;

import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.ArrayText;
import dev.tartan.array.internal.index.ElementText;
import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.internal.op.Value;
import java.util.Arrays;
import java.util.List;

/** Prints as NumPy does, fetching only the elements that are shown. */
public final class Printer {
  private Printer() {}

  public static String format(Value value) {
    Shard tensor = Shard.of(value, "printing");
    return Operation.run(tensor.world(), List.of(tensor), () -> text(tensor));
  }

  private static String text(Value tensor) {
    long[] shape = tensor.shape();
    long[] shown = new long[shape.length];
    Arrays.setAll(
        shown, axis -> ArrayText.isAbridged(shape, axis) ? 2 * ArrayText.EDGE : shape[axis]);

    Strided corners = Strided.empty(tensor.dtype(), shown);
    fetch(tensor, Slice.all(shape), corners, 0);
    return ArrayText.of(shape, ElementText.of(corners));
  }

  /** Fills {@code target} with both ends of each abridged axis from {@code axis} on. */
  private static void fetch(Value tensor, Slice[] box, Strided target, int axis) {
    if (axis == box.length) {
      target.copyFrom(Splits.whole(DenseShard.of(tensor.slice(box).toDense())));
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
