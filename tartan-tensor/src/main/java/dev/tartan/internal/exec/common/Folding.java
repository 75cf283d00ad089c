package dev.tartan.internal.exec.common;

import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.array.internal.reduce.Magnitudes;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Formulas;
import java.util.Arrays;
import java.util.function.UnaryOperator;

/**
 * The rule for folds, for every storage. It takes the plain way first, and a slower one only if
 * that left the range of the type, so that a result that fits is right.
 */
public final class Folding {
  private final Fold fold;
  private final Lanes lanes;

  private Folding(Fold fold, Lanes lanes) {
    this.fold = fold;
    this.lanes = lanes;
  }

  public static Shard run(Fold fold, Lanes lanes) {
    return lanes.result(new Folding(fold, lanes).byLane());
  }

  private Strided byLane() {
    if (fold.kind().findsPosition()) {
      return position();
    }
    Strided plain = lanes.fold(fold.kind().combiner(), fold.term());
    if (IntegerLimits.isIntegral(fold.dtype())) {
      return plain;
    }
    return switch (fold.kind().combiner()) {
      case ADD -> sum(plain);
      case MULTIPLY -> ProductRescue.inRange(plain, fold.term(), lanes);
      default -> plain;
    };
  }

  private Strided position() {
    Strided positions = lanes.first(fold.term());
    if (fold.kind() == Fold.Kind.FIRST_NUMBER
        && lanes.anywhere(positions, found -> Sequences.bounds(found)[1] == Long.MAX_VALUE)) {
      throw new IllegalArgumentException(fold.name() + " found only NaN along axes " + fold.axes());
    }
    return positions;
  }

  private Strided sum(Strided sums) {
    double least = fold.kind() == Fold.Kind.ROOT_MEAN_SQUARE ? fold.leastAccurate() : 0;
    Strided result = evaluate(fold::finish, sums);
    if (!lanes.any(sums, each -> Magnitudes.anyOutside(each, least, Double.MAX_VALUE))) {
      return result;
    }
    if (least == 0 || lanes.any(sums, each -> Magnitudes.anyOutside(each, 0, Double.MAX_VALUE))) {
      Strided overflowed = apply(Op.LOGICAL_NOT, apply(Op.ISFINITE, sums));
      result = rescaled(result, overflowed, fold.shrinking());
    }
    if (least > 0) {
      result =
          rescaled(
              result, apply(Op.LESS, sums, Strided.scalar(sums.dtype(), least)), fold.growing());
    }
    return result;
  }

  /** Takes the sum again at another scale, for the lanes where that gives a better number. */
  private Strided rescaled(Strided result, Strided spoilt, double scale) {
    Strided sums = lanes.fold(Op.ADD, fold.scaledTerm(scale));
    Strided again = evaluate(sum -> fold.finishScaled(sum, scale), sums);
    // Scaling can make infinities: by growing, and in the other part of a complex infinity.
    boolean trustsInfinity = scale < 1 && !again.dtype().isComplex();
    Strided usable = trustsInfinity ? apply(Op.EQUAL, again, again) : apply(Op.ISFINITE, again);
    return apply(Op.WHERE, apply(Op.LOGICAL_AND, spoilt, usable), again, result);
  }

  private Strided evaluate(UnaryOperator<Expr> formula, Strided sums) {
    Strided[] statistics = lanes.statistics();
    Strided[] inputs = Arrays.copyOf(statistics, statistics.length + 1);
    inputs[statistics.length] = sums;
    return Formulas.evaluate(
        formula.apply(new Expr.Input(statistics.length, sums.dtype())), inputs);
  }

  private static Strided apply(Op op, Strided... operands) {
    return Ufunc.apply(op, operands);
  }
}
