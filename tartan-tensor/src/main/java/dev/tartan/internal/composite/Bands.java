package dev.tartan.internal.composite;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.sparse.SparseDiagonals;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.TensorType;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Worlds;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** SciPy's {@code diags}. */
public final class Bands {
  private Bands() {}

  public static Value of(List<Value> given, long[] offsets, long rows, long columns) {
    if (given.isEmpty() || given.size() != offsets.length) {
      throw new IllegalArgumentException(
          "diags needs at least one diagonal, and an offset for each, not %d and %d"
              .formatted(given.size(), offsets.length));
    }
    if (rows < 0 || columns < 0) {
      throw new IllegalArgumentException(
          "diags cannot make a matrix of shape " + Axes.format(rows, columns));
    }
    if (Arrays.stream(offsets).distinct().count() < offsets.length) {
      throw new IllegalArgumentException("diags was given an offset twice: " + Lists.of(offsets));
    }
    List<Value> diagonals = Worlds.common(given);
    DType dtype = diagonals.stream().map(Value::dtype).reduce(DType::promote).orElseThrow();
    List<Long> where = Lists.of(offsets);
    return Interpreters.steps(
        diagonals.getFirst(),
        () ->
            Opaque.one(
                "diags",
                List.of(where, rows, columns),
                TensorType.sparse(dtype, Scalar.zero(dtype), rows, columns),
                in -> SparseDiagonals.build(in, where, rows, columns),
                IntStream.range(0, offsets.length)
                    .mapToObj(
                        i -> fitted(diagonals.get(i).astype(dtype), where.get(i), rows, columns))
                    .toArray(Value[]::new)));
  }

  private static Value fitted(Value diagonal, long offset, long rows, long columns) {
    long length = SparseDiagonals.length(offset, rows, columns);
    if (length < 0) {
      throw new IllegalArgumentException(
          "a matrix of shape %s has no diagonal %d".formatted(Axes.format(rows, columns), offset));
    }
    if (diagonal.ndim() > 1 || (diagonal.size() != 1 && diagonal.size() != length)) {
      throw new IllegalArgumentException(
          "diagonal %d of a matrix of shape %s takes 1 or %d elements, not shape %s"
              .formatted(
                  offset, Axes.format(rows, columns), length, Axes.format(diagonal.shape())));
    }
    return diagonal.toDense().broadcastTo(length);
  }
}
