package dev.tartan.internal.composite.linalg;

import static dev.tartan.array.DType.FLOAT32;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.linalg.Factorizations;
import dev.tartan.internal.op.Value;
import dev.tartan.linalg.internal.Routine;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** The QR and singular value decompositions, and what follows from singular values. */
public final class SingularValues {
  /** The factors of {@code u diag(s) vh}. */
  public record Factors(Value u, Value s, Value vh) {
    Factors leading(long count) {
      return new Factors(u.slice(-1, 0, count), s.slice(-1, 0, count), vh.slice(-2, 0, count));
    }
  }

  /** A tall matrix of more elements repays a QR decomposition of its own. */
  private static final long LARGE = 1 << 15;

  private SingularValues() {}

  /** Returns r, and then q. */
  public static List<Value> qr(Value a, String name) {
    if (TiledMatrices.are(a)) {
      return TiledMatrices.decompose(name, false, by -> by.qr(name), in -> qr(in[0], name), a);
    }
    return Routines.apply(
        new Routine.Qr(name, true), Operands.resultType(a), Products.requireMatrices(a, name));
  }

  public static Factors svd(Value a, String name) {
    return leading(a, shorterSide(a, name), name);
  }

  public static Factors truncated(Value a, int count) {
    if (count < 1) {
      throw new IllegalArgumentException(
          "truncatedSvd must keep at least 1 singular value, not " + count);
    }
    return leading(a, Math.min(count, shorterSide(a, "truncatedSvd")), "truncatedSvd");
  }

  /** Keeps the fewest values whose squares leave out at most a share of the sum, in any matrix. */
  public static Factors truncated(Value a, int most, double discarded) {
    if (most < 1 || !(discarded >= 0)) {
      throw new IllegalArgumentException(
          "truncatedSvd needs a count of at least 1 and a weight of at least 0, not %d and %s"
              .formatted(most, discarded));
    }
    if (TiledMatrices.are(a)) {
      return tiled(
          a,
          "truncatedSvd",
          Integer.MAX_VALUE,
          values -> Math.min(most, needed(values, discarded)),
          dense -> truncated(dense, most, discarded));
    }
    Factors all = svd(a, "truncatedSvd");
    if (all.s.size() == 0) {
      return all;
    }
    Value s = all.s.computed("truncatedSvd by weight").replicate();
    double[] values = DenseShard.of(s).array().toDoubleArray();
    int each = (int) s.extent(s.ndim() - 1);
    int count = 1;
    for (int first = 0; first < values.length; first += each) {
      count = Math.max(count, needed(Arrays.copyOfRange(values, first, first + each), discarded));
    }
    return all.leading(Math.min(most, count));
  }

  public static Value values(Value a, String name) {
    if (TiledMatrices.are(a)) {
      return TiledMatrices.decompose(
              name,
              false,
              by -> List.of(by.singularValues(name)),
              in -> List.of(values(in[0], name)),
              a)
          .getFirst();
    }
    long count = shorterSide(a, name);
    return apply(
            Matrices.rows(a) < Matrices.columns(a) ? Matrices.transposed(a) : a,
            count,
            false,
            false,
            name)
        .getFirst();
  }

  public static Value cond(Value a) {
    if (shorterSide(a, "cond") == 0) {
      throw new IllegalArgumentException(
          "cond needs a matrix with elements, not shape " + Axes.format(a.shape()));
    }
    Value s = values(Operands.widened(a), "cond");
    int last = s.ndim() - 1;
    return asCondition(s.select(last, 0).div(s.select(last, s.extent(last) - 1)), a);
  }

  public static Value nuclearCond(Value a) {
    Value s = values(Operands.widened(Matrices.requireSquare(a, "cond")), "cond");
    return asCondition(s.sum(-1).mul(s.map(Op.RECIPROCAL).sum(-1)), a);
  }

  /** A matrix of zeros is singular too, though its ratio is NaN. */
  static Value asCondition(Value ratio, Value a) {
    return Matrices.where(ratio.map(Op.ISNAN), Double.POSITIVE_INFINITY, ratio)
        .astype(Operands.resultType(a).realType());
  }

  /** Counts the singular values above max(m, n) rounding errors of the largest. */
  public static Value rank(Value a) {
    Value s = values(Operands.widened(a), "matrixRank");
    double epsilon = Operands.resultType(a).realType() == FLOAT32 ? Math.ulp(1f) : Math.ulp(1.0);
    return s.map(Op.GREATER, cutOff(a, s, epsilon)).sum(-1);
  }

  public static Value rank(Value a, double tolerance) {
    if (!(tolerance >= 0)) {
      throw new IllegalArgumentException(
          "matrixRank needs a tolerance of at least 0, not " + tolerance);
    }
    return values(Operands.widened(a), "matrixRank").map(Op.GREATER, tolerance).sum(-1);
  }

  static Value cutOff(Value a, Value s, double epsilon) {
    return s.slice(-1, 0, Math.min(1, s.extent(s.ndim() - 1)))
        .mul(epsilon * (double) Math.max(Matrices.rows(a), Matrices.columns(a)));
  }

  static long shorterSide(Value a, String name) {
    return Math.min(Matrices.rows(Products.requireMatrices(a, name)), Matrices.columns(a));
  }

  private static int needed(double[] values, double discarded) {
    double total = 0;
    for (double value : values) {
      total += (value / values[0]) * (value / values[0]);
    }
    int count = values.length;
    for (double tail = 0; count > 1; count--) {
      tail += (values[count - 1] / values[0]) * (values[count - 1] / values[0]);
      if (tail > discarded * total) {
        break;
      }
    }
    return count;
  }

  private static Factors tiled(
      Value a,
      String name,
      int most,
      ToIntFunction<double[]> kept,
      Function<Value, Factors> whole) {
    List<Value> factors =
        TiledMatrices.decompose(
            name,
            false,
            by -> by.svd(name, most, kept),
            in -> {
              Factors dense = whole.apply(in[0]);
              return List.of(dense.u, dense.s, dense.vh);
            },
            a);
    return new Factors(factors.get(0), factors.get(1), factors.get(2));
  }

  private static Factors leading(Value a, long count, String name) {
    if (TiledMatrices.are(a)) {
      int most = Math.clamp(count, 0, Integer.MAX_VALUE);
      return tiled(a, name, most, _ -> most, dense -> leading(dense, count, name));
    }
    if (Matrices.rows(a) >= Matrices.columns(a)) {
      List<Value> factors = apply(a, count, true, false, name);
      return new Factors(factors.get(1), factors.get(0), factors.get(2));
    }
    // The signs are set on the rows of vh, except that a very wide matrix has them on the short
    // side.
    boolean onLongSide = Matrices.columns(a) < 2 * Matrices.rows(a);
    List<Value> factors = apply(Matrices.transposed(a), count, true, onLongSide, name);
    return new Factors(
        Matrices.transposed(factors.get(2)), factors.get(0), Matrices.transposed(factors.get(1)));
  }

  static List<Value> apply(Value a, long count, boolean vectors, boolean signsOnLeft, String name) {
    var routine =
        new Routine.Svd(name, Math.clamp(count, 0, Integer.MAX_VALUE), vectors, signsOnLeft);
    DType dtype = Operands.resultType(a);
    return Routines.apply(routine, dtype, in -> compute(routine, dtype, in.getFirst()), a);
  }

  /** A tall matrix is reduced by QR first, and so stays where it is. */
  private static List<Value> compute(Routine.Svd routine, DType dtype, Value a) {
    long size = Matrices.rows(a) * Matrices.columns(a);
    boolean spread = a.ndim() == 2 && a.world().size() > 1 && !a.isReplicated();
    if (size == 0 || Matrices.rows(a) < 2 * Matrices.columns(a) || (size <= LARGE && !spread)) {
      return Factorizations.run(routine, dtype, List.of(a));
    }
    DType working = Operands.workingType(dtype);
    List<Value> qr =
        Factorizations.run(new Routine.Qr(routine.name(), routine.vectors()), working, List.of(a));
    List<Value> top = Factorizations.run(routine, working, List.of(qr.getFirst()));
    Value s = top.getFirst().astype(dtype.realType());
    return routine.vectors()
        ? List.of(s, Matrices.times(qr.get(1), top.get(1)).astype(dtype), top.get(2).astype(dtype))
        : List.of(s);
  }
}
