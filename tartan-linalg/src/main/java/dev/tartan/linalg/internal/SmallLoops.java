package dev.tartan.linalg.internal;

import dev.tartan.array.internal.Strided;
import java.util.List;

/**
 * Runs a routine on small matrices, for which a native call would cost more than the arithmetic. It
 * takes only the ordinary ones. Extreme sizes, near singularity and refusals are the engines' job.
 */
final class SmallLoops {
  /** Above this order, LAPACK's methods need so much less arithmetic that they are faster. */
  private static final int MOST_FOR_JACOBI = 8;

  private final Routine routine;
  private final SmallStack[] in;
  private final SmallStack[] out;
  private final Small a;
  private final Small b;
  private final Small c;
  private final Small d;
  private final int[] pivots = new int[Small.MOST];

  /** The operands have the working type. One thread uses this. */
  SmallLoops(Routine routine, List<Strided> operands, List<Strided> results) {
    this.routine = routine;
    in = stacks(operands, operands.getFirst().ndim() - 2);
    out = stacks(results, operands.getFirst().ndim() - 2);
    boolean complex = operands.getFirst().dtype().isComplex();
    a = new Small(complex);
    b = new Small(complex);
    c = new Small(complex);
    d = new Small(complex);
  }

  static boolean takes(Routine routine, List<Strided> operands) {
    Strided first = operands.getFirst();
    long largest =
        Math.max(Math.max(first.extent(-2), first.extent(-1)), operands.getLast().extent(-1));
    boolean jacobi = routine instanceof Routine.Eigh || routine instanceof Routine.Svd;
    return largest <= (jacobi ? MOST_FOR_JACOBI : Small.MOST) && !(routine instanceof Routine.Eig);
  }

  /** Writes the results for one matrix of the stack, or returns false. */
  boolean run(long at) {
    if (!in[0].load(at, a) || (in.length > 1 && !in[in.length - 1].load(at, b))) {
      return false;
    }
    return switch (routine) {
      case Routine.Inverse _ ->
          (SmallElimination.invertByCofactors(a, b) || solve(b.identity(a.rows))) && give(at, 0, b);
      case Routine.Solve _ -> solve(b) && give(at, 0, b);
      case Routine.Det det -> determinant(at, det.logarithm());
      case Routine.Cholesky _ -> SmallElimination.cholesky(a) && give(at, 0, a);
      case Routine.LuFactor _ -> luFactor(at);
      case Routine.LuSolve solve -> luSolve(at, solve.adjoint()) && give(at, 0, b);
      case Routine.CholeskySolve _ ->
          substitute(true, false, false) && substitute(true, false, true) && give(at, 0, b);
      case Routine.TriangularSolve t ->
          substitute(t.lower(), t.unit(), t.adjoint()) && give(at, 0, b);
      case Routine.Qr qr -> {
        SmallRotations.qr(a, b);
        yield give(at, 0, a) && (!qr.withQ() || give(at, 1, b));
      }
      case Routine.Eigh eigh -> eigh(at, eigh);
      case Routine.Svd svd -> svd(at, svd);
      case Routine.Eig _ -> false;
    };
  }

  private boolean solve(Small sides) {
    int _ = SmallElimination.equilibrate(a, sides);
    return SmallElimination.lu(a, pivots)
        && SmallElimination.isRegular(a, pivots, c)
        && SmallElimination.luSolve(a, pivots, sides);
  }

  private boolean determinant(long at, boolean logarithm) {
    Determinant product = new Determinant(1, 0, SmallElimination.equilibrate(a, b.shaped(0, 0)));
    if (!SmallElimination.lu(a, pivots)) {
      return false;
    }
    for (int k = 0; k < a.rows; k++) {
      int sign = pivots[k] == k ? 1 : -1;
      product = product.times(sign * a.re(k, k), sign * a.im(k, k));
    }
    b.set(0, 0, product.part(product.re(), logarithm), product.part(product.im(), logarithm));
    if (logarithm) {
      c.set(0, 0, product.logarithm(), 0);
      out[1].store(at, c);
    }
    return give(at, 0, b);
  }

  private boolean luFactor(long at) {
    if (!SmallElimination.lu(a, pivots)) {
      return false;
    }
    for (int k = 0; k < a.rows; k++) {
      b.set(k, 0, pivots[k], 0);
    }
    return give(at, 0, a) && give(at, 1, b);
  }

  private boolean luSolve(long at, boolean adjoint) {
    boolean valid = in[1].load(at, c);
    for (int k = 0; k < a.rows; k++) {
      pivots[k] = (int) c.re(k, 0);
      valid &= pivots[k] >= 0 && pivots[k] < a.rows;
    }
    if (!valid || !adjoint) {
      return valid && SmallElimination.luSolve(a, pivots, b);
    }
    valid = substitute(false, false, true) && SmallElimination.substitute(a, false, true, b);
    for (int k = a.rows - 1; k >= 0; k--) {
      b.swapRows(k, pivots[k]);
    }
    return valid;
  }

  /** With {@code adjoint}, it leaves the adjoint in a. */
  private boolean substitute(boolean lower, boolean unit, boolean adjoint) {
    if (adjoint) {
      a.adjoint();
    }
    return SmallElimination.substitute(a, lower != adjoint, unit, b);
  }

  private boolean eigh(long at, Routine.Eigh eigh) {
    SmallRotations.mirror(a);
    if ((eigh.generalized() && !reduceByMetric()) || !SmallRotations.eigh(a, c, d)) {
      return false;
    }
    out[0].store(at, c, eigh.from(), 0);
    if (eigh.vectors()) {
      if (eigh.generalized()) {
        b.adjoint();
        d.adjoint();
        boolean _ = SmallElimination.substitute(b, false, false, d);
        d.adjoint();
      }
      SmallRotations.removePhases(d, c.shaped(0, 0));
      d.adjoint();
      out[1].store(at, d, 0, eigh.from());
    }
    return true;
  }

  /** Replaces b with its factor l, and a with {@code l⁻¹ a l⁻ᴴ}. */
  private boolean reduceByMetric() {
    if (!SmallElimination.cholesky(b) || !SmallElimination.substitute(b, true, false, a)) {
      return false;
    }
    a.adjoint();
    boolean ordinary = SmallElimination.substitute(b, true, false, a);
    SmallRotations.mirror(a);
    for (int i = 0; i < a.rows; i++) {
      ordinary &= a.rowSquared(i) < 0x1p800;
    }
    return ordinary;
  }

  private boolean svd(long at, Routine.Svd svd) {
    if (!SmallRotations.svd(a, c, b, d)) {
      return false;
    }
    if (svd.vectors()) {
      b.adjoint();
      SmallRotations.removePhases(svd.signsOnLeft() ? b : d, svd.signsOnLeft() ? d : b);
      b.adjoint();
      out[1].store(at, b);
      out[2].store(at, d);
    }
    return give(at, 0, c);
  }

  private boolean give(long at, int result, Small matrix) {
    out[result].store(at, matrix);
    return true;
  }

  private static SmallStack[] stacks(List<Strided> arrays, int stackAxes) {
    SmallStack[] stacks = new SmallStack[arrays.size()];
    for (int i = 0; i < stacks.length; i++) {
      stacks[i] = new SmallStack(arrays.get(i), stackAxes);
    }
    return stacks;
  }
}
