package dev.tartan.internal.exec.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.reduce.Reducer;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Grouping;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Pattern;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.Values;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.RankPeers;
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
  private final SparseShard tensor;
  private final int[] axes;
  private final Distribution result;
  private final Grouping own;
  private final Pattern occupied;
  private final Strided stored;

  /** Collective. */
  Fibers(SparseShard tensor, int[] axes) {
    this.tensor = tensor;
    this.axes = axes;
    this.result = Distributions.dropAxes(tensor.distribution(), axes);
    int[] kept = AxisLists.without(AxisLists.range(0, tensor.ndim()), axes);
    this.own = tensor.block().pattern().groupBy(kept);
    Indices starts = own.starts();
    Indices sizes =
        Indices.compute(own.keys().count(), Long.MAX_VALUE, f -> starts.get(f + 1) - starts.get(f));
    SparseBlock counts = merged(new SparseBlock(own.keys(), sizes.array()), Monoid.SUM);
    this.occupied = counts.pattern();
    this.stored = withEmpty(counts.values(), Scalar.zero(DType.INT64));
  }

  private SparseBlock merged(SparseBlock partial, Monoid monoid) {
    if (Arrays.stream(axes).allMatch(axis -> tensor.distribution().placement(axis).parts() == 1)) {
      return partial;
    }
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
      RankPeers peers = new RankPeers(tensor.world(), tensor.distribution(), axes);
      Strided sum =
          new Reducer(new int[] {0}, peers)
              .fold(Op.ADD, Expression.of(byEntry, byEntry.dtype()), byEntry.dtype());
      return withEmpty(sum.slice(0, 0, occupied.count()), Scalar.zero(sum.dtype()));
    }
    SparseBlock partial = SparseBlocks.fold(own, byEntry, monoid);
    return withEmpty(merged(partial, monoid).values(), Scalar.identityOf(monoid, byEntry.dtype()));
  }

  /** For each of this rank's entries, its fiber's value. */
  Strided spread(Strided byFiber) {
    return byFiber.ndim() == 0
        ? byFiber
        : Values.take(Values.take(byFiber, occupied.find(own.keys().tuples())), own.groupOfEntry());
  }

  /** A fold of the tensor over the same axes, which it keeps, by fiber. Collective. */
  Strided lookUp(Shard statistic) {
    if (!(statistic instanceof SparseShard sparse)) {
      return statistic.scalar().reshape();
    }
    Distribution beside = result;
    for (int axis : axes) {
      beside = Distributions.insertAxis(beside, axis, 1);
    }
    SparseBlock block = sparse.movedTo(beside).block().squeezed(axes);
    return withEmpty(
        Values.take(block.values(), block.pattern().find(occupied.tuples()), sparse.fill()),
        sparse.fill());
  }

  /** The number of elements in each fiber, stored or not. */
  private double length() {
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

  /** The part of an array by fiber that stands for fibers with entries. */
  Strided withEntries(Strided byFiber) {
    return byFiber.slice(0, 0, occupied.count());
  }

  /** Whether every rank has the same fibers. */
  boolean areShared() {
    return Distributions.isWholeOnEveryRank(result);
  }

  /** The part of an array by fiber that stands for fibers of this rank's result. */
  Strided existing(Strided byFiber) {
    boolean anyEmpty = occupied.count() < occupied.tuples().capacity();
    return anyEmpty ? byFiber : byFiber.slice(0, 0, occupied.count());
  }

  /** The reduction's result: dense if no axis is left, and else sparse. Collective. */
  Shard toTensor(Strided byFiber, boolean keepDims) {
    long[] shape = tensor.shape();
    if (result.ndim() == 0) {
      long[] ones = new long[keepDims ? shape.length : 0];
      Arrays.fill(ones, 1);
      return DenseShard.replicated(tensor.world(), byFiber.select(0, 0).reshape(ones));
    }
    SparseBlock block = new SparseBlock(occupied, byFiber.slice(0, 0, occupied.count()));
    Scalar fill = Scalar.of(byFiber.select(0, occupied.count()));
    SparseShard reduced = SparseShard.of(tensor.world(), result, block, fill);
    for (int i = 0; keepDims && i < axes.length; i++) {
      reduced = reduced.withUnitAxis(axes[i]);
    }
    return reduced;
  }
}
