package dev.tartan.internal.index;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Axes;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.create.Factory;
import dev.tartan.internal.shape.Reshape;
import dev.tartan.internal.shape.Stretching;
import dev.tartan.internal.shape.Transpose;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * NumPy's advanced indexing, reduced to one list of positions on one axis: the indexed axes are
 * merged, and the index tensors combined into row-major positions among them.
 */
final class Picks {
  private final DenseTensor positions;
  private final int[] axes;
  private final long[] viewShape;
  private final int resultAxis;

  /**
   * An integer tensor or a mask.
   *
   * @param axis its first axis in the user's tensor, for messages
   * @param viewAxis its first axis in the view that it indexes
   * @param span the number of the view's axes that it stands for
   */
  record Source(DenseTensor tensor, int axis, int viewAxis, int span) {}

  /** Checks the sources. The picked axes of a result start at {@code resultAxis}. Collective. */
  Picks(List<Source> sources, long[] viewShape, int resultAxis) {
    this.viewShape = viewShape;
    this.resultAxis = resultAxis;
    this.axes =
        sources.stream()
            .flatMapToInt(s -> IntStream.range(s.viewAxis, s.viewAxis + s.span))
            .toArray();
    List<DenseTensor> lists = new ArrayList<>();
    for (Source source : sources) {
      boolean mask = source.tensor.dtype() == DType.BOOL;
      lists.add(
          mask
              ? Nonzero.flat(source.tensor)
              : Operands.positions(source.tensor, extent(source), source.axis));
    }
    Stretching.commonShape(lists);
    Tensor combined = lists.getFirst();
    for (int i = 1; i < lists.size(); i++) {
      combined = combined.mul(extent(sources.get(i))).add(lists.get(i));
    }
    this.positions = (DenseTensor) combined;
  }

  private long extent(Source source) {
    return Axes.size(Arrays.copyOfRange(viewShape, source.viewAxis, source.viewAxis + source.span));
  }

  Tensor read(Tensor view) {
    Tensor merged = view.transpose(order(resultAxis)).reshape(shape(resultAxis, mergedExtent()));
    return Taking.of(merged, positions, resultAxis);
  }

  long[] resultShape() {
    return shape(resultAxis, positions.shape());
  }

  /** Returns a copy of the view with values of the {@link #resultShape} put or combined into it. */
  DenseTensor write(DenseTensor view, DenseTensor values, @Nullable Monoid combine) {
    DenseTensor upright = Transpose.view(view, order(0));
    DenseTensor table = Reshape.dense(upright, shape(0, mergedExtent()));
    int[] picked = IntStream.range(resultAxis, resultAxis + positions.ndim()).toArray();
    DenseTensor rows = Transpose.view(values, Transpose.moving(values.ndim(), 0, picked));
    if (rows.isReplicated()) {
      // A reshape may copy, which no rank should do for all of a broadcast.
      rows = rows.redistribute(Factory.automatic(rows.world().size(), rows.shape()));
    }
    rows = Reshape.dense(rows, shape(0, positions.size()));
    DenseTensor updated = Scattering.rows(table, Reshape.flat(positions), rows, combine);
    return Transpose.view(Reshape.dense(updated, upright.shape()), Transpose.inverse(order(0)));
  }

  private int[] order(int at) {
    return Transpose.moving(viewShape.length, at, axes);
  }

  private long mergedExtent() {
    return Axes.size(Arrays.stream(axes).mapToLong(axis -> viewShape[axis]).toArray());
  }

  /** Returns the extents of the axes that are not indexed, with others inserted among them. */
  private long[] shape(int at, long... inserted) {
    long[] rest =
        Arrays.stream(order(0)).skip(axes.length).mapToLong(axis -> viewShape[axis]).toArray();
    return LongStream.concat(
            LongStream.concat(Arrays.stream(rest, 0, at), Arrays.stream(inserted)),
            Arrays.stream(rest, at, rest.length))
        .toArray();
  }
}
