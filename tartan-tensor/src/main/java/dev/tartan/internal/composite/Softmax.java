package dev.tartan.internal.composite;

import dev.tartan.array.DType;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Value;
import java.util.Arrays;

/**
 * Softmax and its relatives. Each lane is shifted by its largest element, so that no exponential
 * overflows. The shift cancels, so gradients take it for a constant.
 */
public final class Softmax {
  private Softmax() {}

  public static Value of(Value x, int... axes) {
    Value scores = floating(x, "softmax");
    return Interpreters.steps(
        x,
        () -> {
          Value weights = shifted(scores, axes).map(Op.EXP);
          return weights.div(Aggregates.sum(weights, true, axes));
        });
  }

  public static Value log(Value x, int... axes) {
    Value scores = floating(x, "logSoftmax");
    return Interpreters.steps(
        x,
        () -> {
          Value shifted = shifted(scores, axes);
          return shifted.sub(Aggregates.sum(shifted.map(Op.EXP), true, axes).map(Op.LOG));
        });
  }

  public static Value logSumExp(Value x, boolean keepDims, int... axes) {
    Value scores = floating(x, "logsumexp");
    if (Arrays.stream(x.shape()).anyMatch(extent -> extent == 0)) {
      return Interpreters.steps(x, () -> Aggregates.sum(scores, keepDims, axes).map(Op.LOG));
    }
    DType dtype = scores.dtype();
    Expr term =
        Expr.call(
            Op.EXP, Expr.call(Op.SUBTRACT, new Expr.Input(0, dtype), new Expr.Input(1, dtype)));
    Fold sum = Fold.over(Fold.Kind.SUM, "logsumexp", term, x.ndim(), true, axes);
    double limit = dtype == DType.FLOAT32 ? Float.MAX_VALUE : Double.MAX_VALUE;
    return Interpreters.steps(
        x,
        () -> {
          Value shift = largest(scores, axes).map(Op.CLIP, -limit, limit);
          Value kept = sum.on(scores, shift).map(Op.LOG).add(shift);
          return keepDims ? kept : kept.dropAxes(Lists.ints(sum.axes()));
        });
  }

  private static Value floating(Value x, String name) {
    Require.real(x, name);
    return x.dtype().isFloating() ? x : x.astype(DType.FLOAT64);
  }

  private static Value largest(Value x, int[] axes) {
    return Interpreters.unwatched(() -> Aggregates.max(x, true, axes));
  }

  /** Elements of +infinity become 0, so that they share all of their lane's weight. */
  private static Value shifted(Value scores, int[] axes) {
    Value x = scores.toDense();
    if (x.size() == 0) {
      return x;
    }
    Value top = largest(x, axes);
    Value undefined =
        top.map(Op.EQUAL, Double.POSITIVE_INFINITY).map(Op.WHERE, 0, top.mul(Double.NaN));
    return x.sub(top).map(Op.REPLACE_NAN, undefined);
  }
}
