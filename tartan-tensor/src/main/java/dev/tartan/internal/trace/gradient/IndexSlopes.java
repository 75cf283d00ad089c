package dev.tartan.internal.trace.gradient;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.MonoidOps;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.composite.Factory;
import dev.tartan.internal.composite.Item;
import dev.tartan.internal.composite.Takes;
import dev.tartan.internal.composite.Updates;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.Gather;
import dev.tartan.internal.op.Scatter;
import dev.tartan.internal.op.Value;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The slopes of reading and writing at listed positions. */
final class IndexSlopes {
  private IndexSlopes() {}

  static Value ofGather(Gather gather, Step step) {
    Value x = step.operand(0);
    Value positions = step.operand(1);
    Value g = step.slope().toDense();
    int axis = gather.axis();
    if (gather.byLane()) {
      long[] lanes = Axes.splice(g.shape(), axis, axis + 1, x.extent(axis));
      return addedToLanes(Slopes.stretched(Slopes.zeros(x), lanes), positions, g, axis);
    }
    int[] order = Axes.moving(x.ndim(), 0, axis);
    int[] picked = IntStream.range(axis, axis + positions.ndim()).toArray();
    Value table = Slopes.zeros(x).transpose(order);
    Value rows = g.transpose(Axes.moving(g.ndim(), 0, picked));
    return Updates.apply(table, List.of(Item.of(positions)), rows, Monoid.SUM)
        .transpose(Axes.inverse(order));
  }

  /** Adds values at the positions that {@code takeAlongAxis} would read. */
  static Value addedToLanes(Value table, Value positions, Value values, int axis) {
    return Updates.apply(table, Takes.laneIndex(table, positions, axis), values, Monoid.SUM);
  }

  static List<@Nullable Value> ofScatter(Scatter scatter, Step step) {
    Value g = step.slope();
    Value at = step.operand(1);
    if (scatter.combine() == null) {
      return step.each(
          i ->
              i == 0
                  ? scatter.on(g, at, Slopes.zeros(step.operand(2)))
                  : winners(g, at).map(Op.WHERE, rows(g, at), 0));
    }
    MonoidOps monoid = MonoidOps.of(scatter.combine());
    return switch (monoid.kind()) {
      case SUM -> step.each(i -> seenBy(i, g, at));
      case MIN, MAX -> ofExtremes(step, g, at);
      case PRODUCT -> ofProducts(step, g, at);
      default -> throw Step.noDerivative("scatter with the monoid " + monoid.name());
    };
  }

  /** Returns for each row whether it is the last for its position. */
  private static Value winners(Value table, Value at) {
    Value numbers = Create.lanes(at, 0);
    Value none = Factory.automatic(at.world()).filled(Scalar.zero(DType.INT64), table.extent(0));
    return rows(new Scatter(null).on(none, at, numbers), at)
        .map(Op.EQUAL, numbers)
        .reshape(Axes.alongOne(table.ndim(), 0, at.size()));
  }

  private static List<@Nullable Value> ofExtremes(Step step, Value g, Value at) {
    IntFunction<Value> hits = i -> step.operand(i).map(Op.MATCHES, seenBy(i, step.result(), at));
    Value share = g.div(combined(Monoid.SUM, at, i -> hits.apply(i).astype(g.dtype())));
    return step.each(i -> hits.apply(i).map(Op.WHERE, seenBy(i, share, at), 0));
  }

  /** A lone zero among the other factors stays a factor, so that second derivatives see it. */
  private static List<@Nullable Value> ofProducts(Step step, Value g, Value at) {
    IntFunction<Value> isZero = i -> step.operand(i).map(Op.EQUAL, 0);
    IntFunction<Value> nonzero = i -> isZero.apply(i).map(Op.WHERE, 1, step.operand(i));
    IntFunction<Value> zero = i -> isZero.apply(i).map(Op.WHERE, step.operand(i), 0);
    Value product = combined(Monoid.PRODUCT, at, nonzero);
    Value zeros = combined(Monoid.SUM, at, zero);
    Value count = combined(Monoid.SUM, at, i -> isZero.apply(i).astype(DType.INT64));
    return step.each(
        i -> {
          Value others = seenBy(i, count, at).sub(isZero.apply(i));
          Value lone =
              others.map(Op.EQUAL, 1).map(Op.WHERE, seenBy(i, zeros, at).sub(zero.apply(i)), 0);
          Value rest = seenBy(i, product, at).div(nonzero.apply(i));
          Value factor = rest.mul(others.map(Op.EQUAL, 0).map(Op.WHERE, 1, lone));
          return seenBy(i, g, at).mul(Slopes.conjugate(factor));
        });
  }

  /** Scatters a function of the rows into the same function of the table. */
  private static Value combined(Monoid monoid, Value at, IntFunction<Value> ofOperand) {
    return new Scatter(monoid).on(ofOperand.apply(0), at, ofOperand.apply(2));
  }

  /** Returns a value of the table's shape as it lines up with the table or with the rows. */
  private static Value seenBy(int operand, Value table, Value at) {
    return operand == 0 ? table : rows(table, at);
  }

  static Value rows(Value table, Value at) {
    return new Gather(0, false).on(table, at);
  }
}
