package dev.tartan.internal.trace.gradient;

import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.composite.Aggregates;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The slopes of reductions: first that of each term, and from it those of the operands. */
final class FoldSlopes {
  private FoldSlopes() {}

  static List<@Nullable Value> of(Fold fold, Step step) {
    FormulaSlopes formulas = new FormulaSlopes(step);
    int[] axes = Lists.ints(fold.axes());
    Value g = step.compactSlope().ndim() == 0 ? step.compactSlope() : kept(fold, step.slope());
    Value slope =
        switch (fold.kind()) {
          case SUM -> g;
          case MEAN, MEAN_SQUARE -> g.div(divisor(fold, formulas));
          case ROOT_MEAN_SQUARE -> {
            // A norm of 0 gets the slope 0, which is the least of those that fit its corner.
            Value root = kept(fold, step.result());
            Value safe = root.map(Op.EQUAL, 0).map(Op.WHERE, Double.POSITIVE_INFINITY, root);
            yield g.div(safe).div(divisor(fold, formulas)).mul(0.5);
          }
          case MIN, MAX, NANMIN, NANMAX -> {
            Value hits = formulas.value(fold.term()).map(Op.MATCHES, kept(fold, step.result()));
            Value ties = Aggregates.sum(hits, true, axes).astype(g.dtype());
            yield hits.map(Op.WHERE, g.div(ties), 0);
          }
          case PRODUCT ->
              g.mul(Slopes.conjugate(productsOfOthers(formulas.value(fold.term()), axes)));
          case COUNT, ANY, ALL, FIRST, FIRST_NUMBER ->
              throw new AssertionError("integers do not vary");
        };
    return formulas.of(fold.term(), slope.astype(fold.dtype()), null);
  }

  /** A divisor is a count, so it has no slope. */
  private static Object divisor(Fold fold, FormulaSlopes formulas) {
    return fold.divisor() instanceof Expr.Constant constant
        ? (Object) constant.value().real()
        : formulas.value(fold.divisor()).toDense();
  }

  /** Returns a value of the result's shape in one that broadcasts against the operands. */
  private static Value kept(Fold fold, Value folded) {
    Value dense = folded.toDense();
    return fold.keepDims() || dense.ndim() == 0 ? dense : ViewSlopes.withAxes(dense, fold.axes());
  }

  /** Multiplies what lies before each term by what lies after it, as a term may be zero. */
  private static Value productsOfOthers(Value terms, int[] axes) {
    Rows rows = new Rows(terms.shape(), axes);
    Value lanes = rows.of(terms.toDense());
    Value after = ScanSlopes.flipped(ScanSlopes.productsBefore(ScanSlopes.flipped(lanes, 1), 1), 1);
    return rows.restore(ScanSlopes.productsBefore(lanes, 1).mul(after));
  }
}
