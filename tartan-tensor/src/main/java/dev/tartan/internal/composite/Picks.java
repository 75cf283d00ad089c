package dev.tartan.internal.composite;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Axes;
import dev.tartan.internal.op.Gather;
import dev.tartan.internal.op.Scatter;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.internal.Distributions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * NumPy's advanced indexing, reduced to one list of positions on one axis: the indexed axes are
 * merged, and the index tensors combined into row-major positions among them.
 */
final class Picks {
  /** Every rank looks through so many replicated values faster than messages could bring them. */
  private static final long FEW_VALUES = 1 << 12;

  private final Value positions;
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
  record Source(Value tensor, int axis, int viewAxis, int span) {}

  /** Checks the sources. The picked axes of a result start at {@code resultAxis}. Collective. */
  Picks(List<Source> sources, long[] viewShape, int resultAxis) {
    this.viewShape = viewShape;
    this.resultAxis = resultAxis;
    this.axes =
        sources.stream()
            .flatMapToInt(s -> IntStream.range(s.viewAxis, s.viewAxis + s.span))
            .toArray();
    List<Value> lists = new ArrayList<>();
    for (Source source : sources) {
      boolean mask = source.tensor.dtype() == DType.BOOL;
      lists.add(
          mask
              ? Searches.selectedBy(source.tensor)
              : Takes.checked(source.tensor, extent(source), source.axis));
    }
    Rearrangements.commonShape(lists);
    Value combined = lists.getFirst();
    for (int i = 1; i < lists.size(); i++) {
      combined = combined.mul(extent(sources.get(i))).add(lists.get(i));
    }
    this.positions = combined;
  }

  private long extent(Source source) {
    return Axes.size(Arrays.copyOfRange(viewShape, source.viewAxis, source.viewAxis + source.span));
  }

  Value read(Value view) {
    Value merged = view.transpose(order(resultAxis)).reshape(shape(resultAxis, mergedExtent()));
    return new Gather(resultAxis, false).on(merged, positions);
  }

  long[] resultShape() {
    return shape(resultAxis, positions.shape());
  }

  /** Returns a copy of the view with values of the {@link #resultShape} put or combined into it. */
  Value write(Value view, Value values, @Nullable Monoid combine) {
    Value upright = view.transpose(order(0));
    Value table = upright.reshape(shape(0, mergedExtent()));
    int[] picked = IntStream.range(resultAxis, resultAxis + positions.ndim()).toArray();
    Value rows = values.transpose(Axes.moving(values.ndim(), 0, picked));
    if (rows.isReplicated() && rows.size() > FEW_VALUES) {
      // A reshape may copy, which no rank should do for all of a broadcast.
      rows = rows.redistribute(Distributions.automatic(rows.world().size(), rows.shape()));
    }
    rows = rows.reshape(shape(0, positions.size()));
    Value updated = new Scatter(combine).on(table, positions.reshape(-1), rows);
    return updated.reshape(upright.shape()).transpose(Axes.inverse(order(0)));
  }

  private int[] order(int at) {
    return Axes.moving(viewShape.length, at, axes);
  }

  private long mergedExtent() {
    return Axes.size(Arrays.stream(axes).mapToLong(axis -> viewShape[axis]).toArray());
  }

  /** Returns the extents of the axes that are not indexed, with others inserted among them. */
  private long[] shape(int at, long... inserted) {
    long[] rest =
        Arrays.stream(order(0)).skip(axes.length).mapToLong(axis -> viewShape[axis]).toArray();
    return Axes.splice(rest, at, at, inserted);
  }
}
