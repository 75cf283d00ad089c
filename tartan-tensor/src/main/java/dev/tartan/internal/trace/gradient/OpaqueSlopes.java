package dev.tartan.internal.trace.gradient;

import dev.tartan.array.DType;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.stencil.Taps;
import dev.tartan.internal.composite.Aggregates;
import dev.tartan.internal.composite.Factory;
import dev.tartan.internal.composite.Formulae;
import dev.tartan.internal.composite.Rearrangements;
import dev.tartan.internal.composite.Searches;
import dev.tartan.internal.composite.linalg.Derivatives;
import dev.tartan.internal.exec.dense.fft.Transforms;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.Gather;
import dev.tartan.internal.op.Join;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The slopes of the operations that bring their own rules, which their names tell apart. */
final class OpaqueSlopes {
  private OpaqueSlopes() {}

  static List<@Nullable Value> of(Opaque opaque, Step step) {
    if (Derivatives.covers(opaque)) {
      return Derivatives.pullBack(opaque, step.operands, step.results, step.slopes());
    }
    List<?> settings = opaque.settings();
    Value x = step.operand(0);
    return step.each(
        operand ->
            switch (opaque.name()) {
              case "fft" ->
                  FourierSlopes.of((Transforms.Transform) settings.getFirst(), x, step.slope());
              case "stencil" ->
                  Formulae.correlate(
                      step.slope(),
                      ((Taps) settings.get(0)).mirrored(),
                      (boolean[]) settings.get(1));
              case "sort" -> {
                int axis = (Integer) settings.get(0);
                Value order = Searches.sort(x, axis, (Boolean) settings.get(1), true);
                yield IndexSlopes.addedToLanes(Slopes.zeros(x), order, step.slope(), axis);
              }
              case "topK" ->
                  IndexSlopes.addedToLanes(
                      Slopes.zeros(x),
                      step.results.get(1),
                      step.slope(),
                      (Integer) settings.get(0));
              case "median", "quantile" -> ofQuantiles(settings, x, step.slope());
              case "bincount" -> IndexSlopes.rows(step.slope(), x);
              case "histogram" -> operand == 1 ? ofWeights(x, step.operand(2), step.slope()) : null;
              case "edges" -> ofEdges(x, step.slope());
              case "diags" ->
                  Rearrangements.diagonal(
                      step.slope(), (Long) ((List<?>) settings.getFirst()).get(operand), 0, 1);
              case "prune", "rebalance", "inRowMajorOrder" -> step.compactSlope();
              case "Tiled.from",
                  "Tiled.fromUnique",
                  "Tiled.project",
                  "symmetrize",
                  "antisymmetrize" ->
                  TiledSlopes.of(opaque, step.slope());
              default -> throw Step.noDerivative(opaque.name());
            });
  }

  /** A quantile's slope goes to the two elements between which it lies. */
  private static @Nullable Value ofQuantiles(List<?> settings, Value x, Value g) {
    double[] q = ((List<?>) settings.get(0)).stream().mapToDouble(Double.class::cast).toArray();
    int[] axes = ((List<?>) settings.get(2)).stream().mapToInt(Integer.class::cast).toArray();
    if (g.size() == 0 || x.size() == 0) {
      return null;
    }
    Rows rows = new Rows(x.shape(), axes);
    Value lanes = rows.of(x);
    Value order = Searches.sort(lanes, 1, false, true);
    Value numbers = Aggregates.sum(lanes.map(Op.ISNAN).map(Op.LOGICAL_NOT), true, 1);
    Value last = numbers.sub(1).map(Op.MAXIMUM, 0);
    Value place = last.mul(Factory.replicated(x.world()).of(q, q.length));
    Value below = place.astype(DType.INT64);
    Value above = below.add(1).map(Op.MINIMUM, last);
    Value whole = g.reshape(q.length, rows.count()).transpose(1, 0);
    Value upper = whole.mul(place.sub(below));
    Value positions = new Gather(1, true).on(order, new Join(1).on(below, above));
    Value shares = new Join(1).on(whole.sub(upper), upper);
    return rows.restore(IndexSlopes.addedToLanes(Slopes.zeros(lanes), positions, shares, 1));
  }

  /** A weight gets the slope of its bin. The last bin includes its upper edge. */
  private static Value ofWeights(Value x, Value edges, Value g) {
    long bins = g.size();
    Value bin = Searches.places(edges, x, true).sub(1).map(Op.CLIP, 0, bins - 1);
    Value inside =
        x.map(Op.GREATER_EQUAL, edges.select(0, 0))
            .map(Op.LOGICAL_AND, x.map(Op.LESS_EQUAL, edges.select(0, bins)));
    return inside.map(Op.WHERE, IndexSlopes.rows(g, bin), 0);
  }

  /** Even edges move with the least and the greatest element. */
  private static Value ofEdges(Value x, Value g) {
    Value high = g.mul(Create.lanes(g, 0)).sum().div(g.size() - 1);
    return shared(g.sum().sub(high), x.map(Op.EQUAL, Aggregates.min(x, false)))
        .add(shared(high, x.map(Op.EQUAL, Aggregates.max(x, false))));
  }

  private static Value shared(Value slope, Value hits) {
    return hits.mul(slope.div(hits.sum()));
  }
}
