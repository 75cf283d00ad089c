package dev.tartan.internal.exec.sparse;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.reduce.ReproducibleSum;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.common.Lanes;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.dense.RankPeers;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Formulas;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.internal.Distributions;
import java.util.List;
import java.util.function.Predicate;

/**
 * A sparse operand of a fold. The stored entries of a fiber are combined first, and then all its
 * unstored ones at once, by a closed form.
 */
final class SparseLanes implements Lanes {
  private static final Monoid FMIN =
      Monoid.ofDouble(
          "fmin", Double.NaN, (x, y) -> Double.isNaN(x) ? y : Double.isNaN(y) ? x : Math.min(x, y));
  private static final Monoid FMAX =
      Monoid.ofDouble(
          "fmax", Double.NaN, (x, y) -> Double.isNaN(x) ? y : Double.isNaN(y) ? x : Math.max(x, y));

  /** Every power of a 64-bit integer from here on repeats with this period. */
  private static final long POWER_PERIOD = 1L << 62;

  private final Fold fold;
  private final int[] axes;
  private final SparseShard tensor;
  private final Fibers fibers;

  /** The operands at the stored entries, and at the unstored ones by fiber. */
  private final Strided[] stored;

  private final Strided[] unstored;

  SparseLanes(Fold fold, List<Value> operands) {
    this.fold = fold;
    this.axes = Lists.ints(fold.axes());
    this.tensor = arranged((SparseShard) operands.getFirst());
    this.fibers = new Fibers(tensor, axes);
    this.stored = new Strided[operands.size()];
    this.unstored = new Strided[operands.size()];
    stored[0] = tensor.block().values();
    unstored[0] = tensor.fill().toArray();
    for (int i = 1; i < stored.length; i++) {
      unstored[i] = fibers.lookUp((Shard) operands.get(i));
      // What only the divisor reads is not needed entry by entry.
      stored[i] = fold.term().reads(i) ? fibers.spread(unstored[i]) : unstored[i];
    }
  }

  /** Where the order of a fiber's entries counts, one rank holds them all, or ranks in order. */
  private SparseShard arranged(SparseShard given) {
    boolean positions = fold.kind().findsPosition();
    if (axes.length == given.ndim()) {
      return positions ? SparseBalance.inRowMajorOrder(given) : given;
    }
    return positions || ReproducibleSum.isEnabled()
        ? given.movedTo(Distributions.makeWhole(given.distribution(), axes))
        : given;
  }

  @Override
  public Strided fold(Op combiner, Expr term) {
    Strided entries = Formulas.evaluate(term, stored);
    Strided fill = Formulas.evaluate(term, unstored);
    return switch (combiner) {
      case ADD -> sum(entries, fill);
      case MULTIPLY -> withGaps(fibers.fold(entries, Monoid.PRODUCT), combiner, power(fill));
      default -> withGaps(extreme(combiner, entries), combiner, fill);
    };
  }

  private Strided sum(Strided entries, Strided fill) {
    if (fold.kind() == Fold.Kind.COUNT
        && fill.getLong() != 0
        && AxisLists.product(fibers.extents()) == Long.MAX_VALUE) {
      throw new IllegalArgumentException(
          "%s cannot count the elements of extents %s, as there are over 2^63"
              .formatted(fold.name(), Axes.format(fibers.extents())));
    }
    Strided gaps = fill.dtype().isInteger() ? fibers.wrappedGaps() : fibers.gaps();
    Strided zero = Strided.scalar(fill.dtype(), 0);
    // Past 2^1024 the gaps count as infinite, and zero times that would be NaN.
    Strided multiple =
        apply(Op.WHERE, apply(Op.EQUAL, fill, zero), zero, times(fill, gaps).as(fill.dtype()));
    // Adding to +0 first makes a sum of negative zeros positive, as in NumPy.
    return withGaps(apply(Op.ADD, fibers.fold(entries, Monoid.SUM), zero), Op.ADD, multiple);
  }

  /** Each part alone, so that an infinite one leaves the other as it is. */
  private static Strided times(Strided fill, Strided count) {
    return fill.dtype().isComplex()
        ? apply(Op.COMPLEX, times(fill.real(), count), times(fill.imag(), count))
        : apply(Op.MULTIPLY, fill, count);
  }

  private Strided power(Strided fill) {
    Strided gaps = fill.dtype().isInteger() ? fibers.wrappedGaps() : fibers.gaps();
    if (fill.dtype().isInteger() && AxisLists.product(fibers.extents()) == Long.MAX_VALUE) {
      Strided period = Strided.scalar(DType.INT64, POWER_PERIOD);
      gaps = apply(Op.ADD, apply(Op.REMAINDER, gaps, period), period);
    }
    return apply(Op.POW, fill, gaps).as(fill.dtype());
  }

  private Strided extreme(Op combiner, Strided values) {
    DType part = values.dtype().realType();
    Monoid monoid =
        combiner == Op.FMIN
            ? FMIN
            : combiner == Op.FMAX ? FMAX : requireNonNull(RankPeers.monoid(combiner, part));
    if (!values.dtype().isComplex()) {
      return fibers.fold(values, monoid);
    }
    // Complex numbers are ordered by their real parts, and then by their imaginary parts.
    Strided reals =
        apply(Op.WHERE, apply(Op.ISNAN, values), Strided.scalar(part, Double.NaN), values.real());
    Strided bestReal = fibers.fold(reals, monoid);
    Strided ties = apply(Op.MATCHES, reals, fibers.spread(bestReal));
    Strided identity = Scalar.identityOf(monoid, part).toArray();
    return apply(
        Op.COMPLEX, bestReal, fibers.fold(apply(Op.WHERE, ties, values.imag(), identity), monoid));
  }

  private Strided withGaps(Strided entries, Op op, Strided gaps) {
    return apply(Op.WHERE, fibers.hasGaps(), apply(op, entries, gaps), entries);
  }

  @Override
  public Strided first(Expr truth) {
    return new FiberPositions(tensor, axes, fibers)
        .first(Formulas.evaluate(truth, stored), Formulas.evaluate(truth, unstored));
  }

  @Override
  public Strided[] statistics() {
    return unstored;
  }

  /** Folding takes all ranks here. Fibers of nothing but zeros are never out of range. */
  @Override
  public boolean any(Strided byLane, Predicate<Strided> test) {
    return everywhere(test.test(tensor.fill().isZero() ? fibers.withEntries(byLane) : byLane));
  }

  @Override
  public boolean anywhere(Strided byLane, Predicate<Strided> test) {
    return everywhere(test.test(fibers.existing(byLane)));
  }

  private boolean everywhere(boolean here) {
    return fibers.areShared() ? here : tensor.world().meet().allReduce(here, Monoid.OR);
  }

  @Override
  public Shard result(Strided byLane) {

    return fibers.toTensor(byLane, fold.keepDims());
  }

  private static Strided apply(Op op, Strided... operands) {
    return Ufunc.apply(op, operands);
  }
}
