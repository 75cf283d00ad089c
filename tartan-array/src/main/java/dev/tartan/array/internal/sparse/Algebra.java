package dev.tartan.array.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.ClassClones;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.MonoidOps;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A semiring in one element type, and the loops compiled for it. Built-in semirings and the user's
 * get the same scalar loops, each in its own copy with the operators as constants.
 *
 * @param add an operator on longs, doubles or complex numbers, as the type demands
 * @param multiply likewise
 * @param ring which semiring this is; null for a monoid alone
 */
record Algebra(
    MonoidOps sum, Scalar zero, Object add, Object multiply, @Nullable SemiringOps ring) {
  private static final Complex.Operator COMPLEX_SUM = Complex::plus;
  private static final Complex.Operator COMPLEX_PRODUCT = Complex::times;

  private static final ClassClones<SparseLoops> LONG_LOOPS = clones(LongSparseLoops.class);
  private static final ClassClones<SparseLoops> DOUBLE_LOOPS = clones(DoubleSparseLoops.class);
  private static final ClassClones<SparseLoops> COMPLEX_LOOPS = clones(ComplexSparseLoops.class);

  static Algebra of(Semiring semiring, DType dtype) {
    SemiringOps ops = SemiringOps.of(semiring);
    if (ops.computeType(dtype) != dtype) {
      throw new IllegalArgumentException(
          "the semiring " + semiring.name() + " does not compute in " + dtype);
    }
    Scalar zero = Scalar.zeroOf(semiring, dtype);
    if (dtype.isComplex()) {
      return new Algebra(ops.add(), zero, COMPLEX_SUM, COMPLEX_PRODUCT, ops);
    }
    return IntegerLimits.isIntegral(dtype)
        ? new Algebra(ops.add(), zero, ops.longAdd(dtype), ops.longMultiply(dtype), ops)
        : new Algebra(ops.add(), zero, ops.doubleAdd(), ops.doubleMultiply(), ops);
  }

  /** An algebra for loops that only add. */
  static Algebra of(Monoid monoid, DType dtype) {
    MonoidOps ops = MonoidOps.of(monoid);
    ops.requireSupports(dtype);
    Object add;
    if (dtype.isComplex()) {
      add = ops.kind() == MonoidOps.Kind.SUM ? COMPLEX_SUM : COMPLEX_PRODUCT;
    } else {
      add = IntegerLimits.isIntegral(dtype) ? ops.longOperator(dtype) : ops.doubleOperator();
    }
    return new Algebra(ops, Scalar.identityOf(monoid, dtype), add, add, null);
  }

  private static ClassClones<SparseLoops> clones(Class<? extends SparseLoops> loopClass) {
    return new ClassClones<>(MethodHandles.lookup(), loopClass, SparseLoops.class);
  }

  DType dtype() {
    return zero.dtype();
  }

  /** All that {@link #convert} depends on. It refers to no operator, so a cache may keep it. */
  Object conversion() {
    return ring == null ? dtype() : List.of(dtype(), ring.zero(), ring.one());
  }

  /** The elements, contiguous and in this type. A narrower integer's infinity stays infinite. */
  Strided convert(Strided elements) {
    DType from = elements.dtype();
    Strided cast = Values.contiguous(elements, dtype());
    for (double infinity : new double[] {Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY}) {
      if (ring != null && from != dtype() && ring.limitStandsFor(infinity, from)) {
        Strided infinite = Ufunc.apply(Op.EQUAL, elements, Scalar.of(from, infinity).toArray());
        Ufunc.applyInto(cast, Op.WHERE, infinite, Scalar.of(dtype(), infinity).toArray(), cast);
        infinite.release();
      }
    }
    return cast;
  }

  /** The scalar loops for a job. */
  SparseLoops loops(RowJob job) {
    return loops(job.factors().length, job.isNarrow());
  }

  /** The scalar loops, unrolled for a number of dense factors, and for narrow lists or any. */
  SparseLoops loops(int factors, boolean narrow) {
    DType dtype = dtype();
    if (dtype.isComplex()) {
      return COMPLEX_LOOPS.keptBy(
          sum, dtype, new Complex(zero.real(), 0), add, multiply, factors, narrow);
    }
    return IntegerLimits.isIntegral(dtype)
        ? LONG_LOOPS.keptBy(sum, dtype, zero.integer(), add, multiply, factors, narrow)
        : DOUBLE_LOOPS.keptBy(sum, dtype, zero.real(), add, multiply, factors, narrow);
  }

  /** The fastest loops for a job along dense runs. */
  RunLoops runLoops(RowJob job, long rows, boolean spreads) {
    RunLoops vectorised =
        ring != null && !job.accumulate()
            ? SimdRuns.find(ring.kind(), zero, job, rows, spreads)
            : null;
    return vectorised != null ? vectorised : loops(job);
  }
}
