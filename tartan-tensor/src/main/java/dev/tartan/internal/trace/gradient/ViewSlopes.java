package dev.tartan.internal.trace.gradient;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.composite.Factory;
import dev.tartan.internal.composite.Rearrangements;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Update;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.View;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The slopes of what only rearranges elements: each goes back to where its element came from. */
final class ViewSlopes {
  private ViewSlopes() {}

  static Value of(View view, Value x, Value g) {
    return switch (view) {
      case View.Transpose it -> g.transpose(Axes.inverse(Lists.ints(it.order())));
      case View.Section it -> new Update(it.box()).on(Slopes.zeros(x), g.toDense());
      case View.InsertAxis it -> g.dropAxes(it.axis());
      case View.DropAxes it -> withAxes(g, it.axes());
      case View.Broadcast _ -> g;
      case View.Reshape _ -> g.reshape(x.shape());
      case View.Roll it -> Rearrangements.roll(g, -it.shift(), it.axis());
      case View.Diagonal it -> ofDiagonal(it, x, g.toDense());
      case View.DiagonalMatrix it -> Rearrangements.diagonal(g, it.offset(), 0, 1);
      case View.Triangle it -> it.on(g);
    };
  }

  /** Inserts axes of extent 1, so that they have the given positions in the result. */
  static Value withAxes(Value x, List<Integer> axes) {
    Value result = x;
    for (int axis : axes.stream().sorted().toList()) {
      result = result.insertAxis(axis);
    }
    return result;
  }

  private static Value ofDiagonal(View.Diagonal diagonal, Value x, Value g) {
    if (g.size() == 0) {
      return Slopes.zeros(x);
    }
    Rows matrices = new Rows(x.shape(), diagonal.axis1(), diagonal.axis2());
    long width = x.extent(diagonal.axis2());
    long length = g.extent(-1);
    Value zeros =
        Factory.automatic(x.world())
            .filled(Scalar.zero(x.dtype()), matrices.count(), matrices.length());
    Slice line = new Slice(diagonal.firstRow() * width + diagonal.firstColumn(), width + 1, length);
    Update onto = new Update(List.of(Slice.allBut(zeros.shape(), 1, line)));
    return matrices.restore(onto.on(zeros, g.reshape(matrices.count(), length)));
  }

  static List<@Nullable Value> ofJoin(int axis, Step step) {
    Value g = step.slope();
    long[] starts = new long[step.operands.size()];
    for (int i = 1; i < starts.length; i++) {
      starts[i] = starts[i - 1] + step.operand(i - 1).extent(axis);
    }
    return step.each(
        i -> {
          long count = step.operand(i).extent(axis);
          return count == 0 ? null : g.slice(axis, starts[i], count);
        });
  }

  static List<@Nullable Value> ofUpdate(Update update, Step step) {
    Value g = step.slope();
    return step.each(
        i ->
            i == 0
                ? update.on(g, Slopes.spread(Slopes.number(g, 0), step.operand(1)))
                : new View.Section(update.box()).on(g));
  }
}
