package dev.tartan.internal.sparse;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.reduce.Reducer;
import dev.tartan.array.internal.reduce.Reduction;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Grouping;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Pattern;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.Values;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.SparseTensor;
import dev.tartan.internal.reduce.RankPeers;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.List;

/**
 * The stored entries of a sparse tensor, grouped into the fibers that a reduction turns into one
 * element each. An array "by fiber" has an element for each fiber with entries, and then one more
 * that stands for all the empty fibers. Ranks that share a fiber get the same element for it.
 */
final class Fibers {
  private final SparseTensor tensor;
  private final int[] axes;
  private final Distribution result;
  private final Grouping own;
  private final Pattern occupied;
  private final Strided stored;

  /** Collective. */
  Fibers(SparseTensor tensor, int[] axes) {
    this.tensor = tensor;
    this.axes = axes;
    this.result = Distributions.dropAxes(tensor.distribution(), axes);
    int[] kept = AxisLists.without(AxisLists.range(0, tensor.ndim()), axes);
    this.own = tensor.world().comm().agree(() -> tensor.block().pattern().groupBy(kept));
    Indices starts = own.starts();
    Indices sizes =
        Indices.compute(own.keys().count(), Long.MAX_VALUE, f -> starts.get(f + 1) - starts.get(f));
    SparseBlock counts = merged(new SparseBlock(own.keys(), sizes.array()), Monoid.SUM);
    this.occupied = counts.pattern();
    this.stored = withEmpty(counts.values(), Scalar.zero(DType.INT64));
  }

  private SparseBlock merged(SparseBlock partial, Monoid monoid) {
    int[] summed = Distributions.meshAxesOf(tensor.distribution(), axes);
    return SparseRedistribution.reduce(tensor.world(), partial, result, summed, result, monoid);
  }

  private static Strided withEmpty(Strided values, Scalar empty) {
    return Values.join(List.of(values, empty.toArray(1)), values.dtype());
  }

  /** This rank's entries, by the coordinates that are kept. */
  Grouping groups() {
    return own;
  }

  /** Combines a value for each of this rank's entries, by fiber. Collective. */
  Strided fold(Strided byEntry, Monoid monoid) {
    if (result.ndim() == 0 && monoid.equals(Monoid.SUM)) {
      // The dense sum is vectorised, pairwise, and reproducible on request.
      RankPeers peers = RankPeers.of(tensor.world(), tensor.distribution(), axes);
      Strided sum = new Reducer(new int[] {0}, true, peers).reduce(Reduction.SUM, byEntry, 0);
      return withEmpty(sum.slice(0, 0, occupied.count()), Scalar.zero(sum.dtype()));
    }
    SparseBlock partial =
        tensor.world().comm().agree(() -> SparseBlocks.fold(own, byEntry, monoid));
    return withEmpty(merged(partial, monoid).values(), Scalar.identityOf(monoid, byEntry.dtype()));
  }

  /** For each of this rank's entries, its fiber's value. */
  Strided spread(Strided byFiber) {
    return Values.take(byFiber, occupied.find(own.keys().tuples()).take(own.groupOfEntry()));
  }

  /** The number of elements in each fiber, stored or not. */
  double length() {
    return Arrays.stream(extents()).asDoubleStream().reduce(1, (a, b) -> a * b);
  }

  /** The number of stored entries, by fiber. */
  Strided stored() {
    return stored;
  }

  /** Whether there are unstored elements, by fiber. */
  Strided hasGaps() {
    return Ufunc.apply(Op.LESS, stored, Strided.scalar(DType.INT64, AxisLists.product(extents())));
  }

  /** The number of unstored elements by fiber, as doubles. */
  Strided gaps() {
    return Ufunc.apply(Op.SUBTRACT, Strided.scalar(DType.FLOAT64, length()), stored);
  }

  /** The number of unstored elements by fiber, modulo 2^64. */
  Strided wrappedGaps() {
    long length = Arrays.stream(extents()).reduce(1, (a, b) -> a * b);
    return Ufunc.apply(Op.SUBTRACT, Strided.scalar(DType.INT64, length), stored);
  }

  /** The extents of the reduced axes. */
  long[] extents() {
    return AxisLists.extents(tensor.shape(), axes);
  }

  /** The part of an array by fiber that stands for fibers of this rank's result. */
  Strided existing(Strided byFiber) {
    boolean anyEmpty = occupied.count() < occupied.tuples().capacity();
    return anyEmpty ? byFiber : byFiber.slice(0, 0, occupied.count());
  }

  /** The reduction's result: dense if no axis is left, and else sparse. Collective. */
  Tensor toTensor(Strided byFiber, boolean keepDims) {
    long[] shape = tensor.shape();
    if (result.ndim() == 0) {
      long[] ones = new long[keepDims ? shape.length : 0];
      Arrays.fill(ones, 1);
      return DenseTensor.replicated(tensor.world(), byFiber.select(0, 0).reshape(ones));
    }
    SparseBlock block = new SparseBlock(occupied, byFiber.slice(0, 0, occupied.count()));
    Scalar fill = Scalar.of(byFiber.select(0, occupied.count()));
    SparseTensor reduced = SparseTensor.of(tensor.world(), result, block, fill);
    for (int i = 0; keepDims && i < axes.length; i++) {
      reduced = SparseShapes.expandDims(reduced, axes[i]);
    }
    return reduced;
  }
}
