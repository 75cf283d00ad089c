package dev.tartan.internal.trace;

import dev.tartan.array.DType;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.ReproducibleSum;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.op.Contract;
import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Value;
import dev.tartan.plan.internal.spec.Equation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A pass that rewrites primitives as the plain folds and formulas that loops are made of. */
final class Lowering {
  private Lowering() {}

  static Graph of(Graph graph) {
    int[] uses = graph.uses();
    return graph.rewritten(
        (node, image) -> {
          List<Value> operands = node.operands.stream().map(image).toList();
          Value lowered = null;
          if (Fusibility.isDense(node) && !ReproducibleSum.isEnabled()) {
            if (node.primitive instanceof Fold fold) {
              lowered = average(fold, operands);
            } else if (node.primitive instanceof Contract contract) {
              lowered = matrixTimesVector(contract, node, uses, operands);
            }
          }
          return lowered != null ? List.of(lowered) : node.apply(image);
        });
  }

  /**
   * A loop cannot look at a sum and then take it again at another scale, as the eager rule does. So
   * it takes the scaled sums beside the plain one, and chooses afterwards.
   */
  private static @Nullable Value average(Fold fold, List<Value> operands) {
    boolean averages = fold.kind() == Fold.Kind.MEAN || fold.kind().sumsSquares();
    if (!averages || !(fold.divisor() instanceof Expr.Constant)) {
      return null;
    }
    DType dtype = fold.dtype();
    List<Value> sums = new ArrayList<>(List.of(sum(fold, fold.term(), operands)));
    Expr plain = new Expr.Input(0, dtype);
    Expr result = fold.finish(plain);
    if (!IntegerLimits.isIntegral(operands.getFirst().dtype())) {
      sums.add(sum(fold, fold.scaledTerm(shrinking(fold)), operands));
      Expr shrunk = fold.finishScaled(new Expr.Input(1, dtype), fold.shrinking());
      Expr overflowed = Expr.call(Op.LOGICAL_NOT, Expr.call(Op.ISFINITE, plain));
      result =
          choose(
              overflowed,
              dtype.isComplex()
                  ? Expr.call(Op.ISFINITE, shrunk)
                  : Expr.call(Op.EQUAL, shrunk, shrunk),
              shrunk,
              result);
      if (fold.kind() == Fold.Kind.ROOT_MEAN_SQUARE) {
        sums.add(sum(fold, fold.scaledTerm(fold.growing()), operands));
        Expr grown = fold.finishScaled(new Expr.Input(2, dtype), fold.growing());
        result =
            choose(
                Expr.call(Op.LESS, plain, fold.leastAccurate()),
                Expr.call(Op.ISFINITE, grown),
                grown,
                result);
      }
    }
    return result instanceof Expr.Input
        ? sums.getFirst()
        : new ElementMap(result).on(sums.toArray(Value[]::new));
  }

  /** Small squares are left out of the shrunken sum: they do not count, and underflow is slow. */
  private static Object shrinking(Fold fold) {
    if (!fold.kind().sumsSquares()) {
      return fold.shrinking();
    }
    Expr scale = new Expr.Constant(Scalar.of(fold.dtype(), fold.shrinking()));
    return Expr.call(
        Op.WHERE, Expr.call(Op.GREATER, fold.term(), 0x1p-40 / fold.shrinking()), scale, 0);
  }

  private static Expr choose(Expr spoilt, Expr usable, Expr mended, Expr plain) {
    return Expr.call(Op.WHERE, Expr.call(Op.LOGICAL_AND, spoilt, usable), mended, plain);
  }

  private static Value sum(Fold model, Expr term, List<Value> operands) {
    return new Fold(Fold.Kind.SUM, "sum", term, Expr.real(1), model.axes(), model.keepDims())
        .on(operands.toArray(Value[]::new));
  }

  /**
   * A product that reads each element of a formula's matrix once is a sum of products, and then the
   * matrix need not be stored.
   */
  private static @Nullable Value matrixTimesVector(
      Contract contract, Node node, int[] uses, List<Value> operands) {
    if (operands.size() != 2
        || !contract.equals(Contract.of(contract.spec()))
        || !node.result().dtype().isFloating()) {
      return null;
    }
    int matrix = node.operands.get(0).elements() >= node.operands.get(1).elements() ? 0 : 1;
    Recorded large = node.operands.get(matrix);
    if (uses[large.slot] > 1
        || large.node == null
        || !(large.node.primitive instanceof ElementMap)) {
      return null;
    }
    Equation equation = Equation.of(contract.spec(), operands.stream().map(Value::shape).toList());
    int[] space = equation.input(matrix).toArray();
    long[] vectorShape =
        spread(equation.input(1 - matrix).toArray(), operands.get(1 - matrix).shape(), space);
    long[] resultShape = spread(equation.output().toArray(), node.result().shape(), space);
    if (equation.spreads()
        || vectorShape == null
        || resultShape == null
        || equation.input(matrix).hasRepeats()) {
      return null;
    }
    int[] summed =
        IntStream.range(0, space.length).filter(axis -> resultShape[axis] == 1).toArray();
    if (summed.length == 0) {
      return null;
    }
    Value products = operands.get(matrix).mul(operands.get(1 - matrix).reshape(vectorShape));
    return products
        .sum(summed)
        .reshape(node.result().shape())
        .redistribute(node.result().distribution());
  }

  /** Returns a shape with its axes among those of a space, if its long ones are there in order. */
  private static long @Nullable [] spread(int[] labels, long[] shape, int[] space) {
    long[] spread = new long[space.length];
    Arrays.fill(spread, 1);
    for (int axis = 0, last = -1; axis < labels.length; axis++) {
      if (shape[axis] != 1) {
        int place = AxisLists.indexOf(space, labels[axis]);
        if (place <= last) {
          return null;
        }
        spread[place] = shape[axis];
        last = place;
      }
    }
    return spread;
  }
}
