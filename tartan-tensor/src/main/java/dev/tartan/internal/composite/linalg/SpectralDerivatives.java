package dev.tartan.internal.composite.linalg;

import static dev.tartan.internal.composite.linalg.Matrices.adjoint;
import static dev.tartan.internal.composite.linalg.Matrices.asColumn;
import static dev.tartan.internal.composite.linalg.Matrices.asRow;
import static dev.tartan.internal.composite.linalg.Matrices.times;
import static dev.tartan.internal.composite.linalg.Matrices.where;

import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Join;
import dev.tartan.internal.op.Value;
import dev.tartan.linalg.internal.Engines;
import dev.tartan.linalg.internal.Routine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The cotangents of matrices, given those of their eigenpairs or singular triplets. */
final class SpectralDerivatives {
  private SpectralDerivatives() {}

  static Value[] eigh(
      Routine.Eigh routine,
      List<Value> in,
      List<Value> out,
      Value gValues,
      @Nullable Value gVectors) {
    Value[] matrices = in.toArray(new Value[0]);
    Value values = out.getFirst();
    Value v =
        (routine.vectors()
                ? out
                : Eigenproblems.eigh(routine.name(), routine.from(), routine.to(), true, matrices))
            .get(1);
    Value moved = v.mul(asRow(gValues));
    Value stretched = null;
    if (gVectors != null) {
      List<Value> all =
          Matrices.rows(v) == Matrices.columns(v)
              ? out
              : Eigenproblems.eigh(routine.name(), true, matrices);
      Value g = withPhase(gVectors, v, columnDots(gVectors, v), Engines.LEADING_SHARE);
      Value overlaps = times(adjoint(all.get(1)), g);
      moved =
          moved.add(
              times(
                  all.get(1),
                  offDiagonal(overlaps, asRow(values).sub(asColumn(all.get(0))), routine.from())));
      stretched = v.mul(columnDots(g, v).map(Op.REAL).mul(0.5));
    }
    Value ga = Derivatives.toLowerHalf(times(moved, adjoint(v)));
    if (!routine.generalized()) {
      return new Value[] {ga};
    }
    Value weighted =
        stretched == null ? moved.mul(asRow(values)) : moved.mul(asRow(values)).add(stretched);
    return new Value[] {ga, Derivatives.toLowerHalf(times(weighted.mul(-1L), adjoint(v)))};
  }

  static Value svd(
      Routine.Svd routine, Value a, List<Value> out, Value gs, List<@Nullable Value> cotangents) {
    if (!routine.vectors() || (cotangents.get(1) == null && cotangents.get(2) == null)) {
      List<Value> factors =
          routine.vectors()
              ? out
              : SingularValues.apply(a, routine.count(), true, false, routine.name());
      return times(factors.get(1).mul(asRow(gs)), factors.get(2));
    }
    long n = Matrices.columns(a);
    List<Value> all =
        routine.count() == n
            ? out
            : SingularValues.apply(a, n, true, routine.signsOnLeft(), routine.name());
    Value s = all.get(0);
    Value u = all.get(1);
    Value v = adjoint(all.get(2));
    Value gu = padded(Derivatives.orZeros(cotangents.get(1), out.get(1)), u);
    Value gv = padded(adjoint(Derivatives.orZeros(cotangents.get(2), out.get(2))), v);
    Value dots = columnDots(gu, u).add(columnDots(gv, v));
    gu = routine.signsOnLeft() ? withPhase(gu, u, dots, Engines.LEADING_SHARE) : gu;
    gv = routine.signsOnLeft() ? gv : withPhase(gv, v, dots, Engines.LEADING_SHARE);
    Value alongU = times(adjoint(u), gu);
    Value alongV = times(adjoint(v), gv);
    Value skewU = alongU.sub(adjoint(alongU));
    Value skewV = alongV.sub(adjoint(alongV));
    Value inner =
        offDiagonal(skewU.add(skewV), asRow(s).sub(asColumn(s)), 0)
            .add(quotient(skewU.sub(skewV), asRow(s).add(asColumn(s))));
    Value left = times(u, inner.mul(0.5)).add(u.mul(asRow(padded(gs, s))));
    if (Matrices.rows(a) > n) {
      left = left.add(quotient(gu.sub(times(u, alongU)), asRow(s)));
    }
    return times(left, all.get(2));
  }

  static Value eig(Value a, List<Value> out, Value gValues, @Nullable Value gVectors) {
    Value values = out.getFirst();
    Value v = (out.size() > 1 ? out : Eigenproblems.eig("eigvals", a, true)).get(1);
    Value inner = Matrices.identity(v).mul(asRow(gValues));
    if (gVectors != null) {
      // LAPACK makes each vector's largest element real, and its length 1.
      Value g = withPhase(gVectors, v, columnDots(gVectors, v), 1);
      Value across = times(adjoint(v), g.sub(v.mul(columnDots(g, v).map(Op.REAL))));
      inner = inner.add(offDiagonal(across, asRow(values).sub(asColumn(values)).map(Op.CONJ), 0));
    }
    return Solvers.solve(adjoint(v), times(inner, adjoint(v)));
  }

  /**
   * Adds the effect of keeping each complex vector's first large element real. That turns a vector
   * when the matrix changes, and a loss that depends on the phase, by {@code dots}, feels it.
   */
  private static Value withPhase(Value g, Value v, Value dots, double share) {
    if (!v.dtype().isComplex() || v.size() == 0) {
      return g;
    }
    Value rows = Create.lanes(v, v.ndim() - 2);
    Value large = v.map(Op.ABS).map(Op.GREATER_EQUAL, Matrices.largest(v, -2).mul(share));
    Value leading =
        rows.map(
            Op.EQUAL, Matrices.fold(Fold.Kind.MIN, where(large, rows, Long.MAX_VALUE), true, -2));
    Value turn = where(leading, dots.map(Op.IMAG), 0L).div(where(leading, v.map(Op.REAL), 1L));
    return g.add(Matrices.zerosLike(turn).map(Op.COMPLEX, turn));
  }

  /** Returns {@code gᴴ v} for each column, as a row. */
  private static Value columnDots(Value g, Value v) {
    return asRow(Operands.conjugate(g).mul(v).sum(-2));
  }

  /** Divides by the gaps between values, leaving out each value's own row. */
  private static Value offDiagonal(Value x, Value gaps, long firstRow) {
    return quotient(where(Matrices.onDiagonal(x, firstRow), 0L, x), gaps);
  }

  /** Takes 0 / 0 as 0, so that equal values do no harm where their vectors are not used. */
  private static Value quotient(Value x, Value y) {
    return x.div(where(x.map(Op.EQUAL, 0L).map(Op.LOGICAL_AND, y.map(Op.EQUAL, 0L)), 1L, y));
  }

  /** Extends the last axis with zeros, to that of the model. */
  private static Value padded(Value g, Value model) {
    int last = g.ndim() - 1;
    long missing = model.extent(last) - g.extent(last);
    return missing == 0
        ? g
        : new Join(last).on(g, Matrices.zerosLike(model.slice(last, 0, missing)));
  }
}
