package dev.tartan;

import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.value;

import dev.tartan.array.DType;
import dev.tartan.array.Duplicates;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.internal.WorldHandle;
import dev.tartan.internal.composite.Bands;
import dev.tartan.internal.composite.Fills;
import dev.tartan.internal.composite.Structure;
import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.internal.exec.sparse.UserEntries;
import dev.tartan.internal.op.Convert;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Storage;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/**
 * Builds sparse tensors, and works on their structure: which entries are stored, and where.
 *
 * <p>For everything else a sparse tensor is a {@link Tensor} like any other. Its memory follows its
 * entries, so the product of its extents may pass 2^63. Stored zeros stay stored until {@link
 * #prune}. The methods that take a sparse tensor refuse a dense one.
 */
public final class Sparse {
  private Sparse() {}

  /**
   * Returns the FLOAT64 tensor of all ranks' entries, with duplicates summed. Collective; it
   * copies. See {@link #fromCoordinates(World, long[], NdArray[], NdArray, Duplicates)}.
   *
   * @param coordinates one array for each axis, each as long as {@code values}
   */
  public static Tensor fromCoordinates(
      World world, long[] shape, long[][] coordinates, double[] values) {
    return fromCoordinates(world, shape, coordinates, values, Duplicates.SUM);
  }

  /** As {@link #fromCoordinates(World, long[], long[][], double[])}, with a rule. Collective. */
  public static Tensor fromCoordinates(
      World world, long[] shape, long[][] coordinates, double[] values, Duplicates rule) {
    NdArray[] axes = Arrays.stream(coordinates).map(NdArray::of).toArray(NdArray[]::new);
    return fromCoordinates(world, shape, axes, NdArray.of(values), rule);
  }

  /**
   * Returns the tensor of all ranks' entries, with fill 0, cut so that the ranks hold about equal
   * numbers of them. Each rank gives any entries, or none, in any order; one that all ranks give is
   * a duplicate. Collective; it copies.
   *
   * @param shape the same on every rank
   * @param coordinates one 1-d integer array for each axis, counting from 0 in the whole tensor
   * @param values 1-d, and of the same type on every rank
   * @throws IndexOutOfBoundsException on all ranks, if a coordinate on any is out of range
   */
  public static Tensor fromCoordinates(
      World world, long[] shape, NdArray[] coordinates, NdArray values, Duplicates rule) {
    return tensor(
        Structure.fromCoordinates(
            WorldHandle.ranks(world), new UserEntries(shape, coordinates, values), rule, null));
  }

  /**
   * As {@link #fromCoordinates(World, long[], NdArray[], NdArray, Duplicates)}, in a chosen
   * distribution. Entries are sent to the ranks that hold them. Collective; it copies.
   */
  public static Tensor fromCoordinates(
      World world,
      Distribution distribution,
      NdArray[] coordinates,
      NdArray values,
      Duplicates rule) {
    return tensor(
        Structure.fromCoordinates(
            WorldHandle.ranks(world),
            new UserEntries(distribution.shape(), coordinates, values),
            rule,
            distribution));
  }

  /** Returns a tensor with no entries and fill 0. Collective. */
  public static Tensor zeros(World world, DType dtype, long... shape) {
    return tensor(Structure.zeros(WorldHandle.ranks(world), dtype, shape.clone()));
  }

  /**
   * Returns the matrix with these diagonals and fill 0, split by rows, as SciPy's {@code diags}
   * does. Zeros are not stored. Collective; it copies.
   *
   * @param diagonals for each, a vector of its length, or one number for all of it
   * @param offsets distinct; 0 is the main diagonal, and positive ones lie above it
   */
  public static Tensor diags(List<Tensor> diagonals, long[] offsets, long rows, long columns) {
    return tensor(
        Bands.of(diagonals.stream().map(each -> value(each)).toList(), offsets, rows, columns));
  }

  /** As {@link #diags(List, long[], long, long)}, with one number for each. Collective. */
  public static Tensor diags(
      World world, double[] values, long[] offsets, long rows, long columns) {
    return diags(Arrays.stream(values).mapToObj(world::scalar).toList(), offsets, rows, columns);
  }

  /**
   * Returns a sparse copy of a dense tensor that stores every element but those that are {@code
   * fill}. NaN matches NaN, and -0.0 does not match 0.0. Collective.
   */
  public static Tensor fromDense(Tensor dense, double fill) {
    Value x = Require.dense(value(dense), "fromDense");
    return tensor(new Convert(Storage.SPARSE, Fills.of(x.dtype(), fill)).on(x));
  }

  /** Returns the number of stored entries in the whole tensor. Not collective. */
  public static long nnz(Tensor sparse) {
    return SparseShard.require(value(sparse), "nnz").nnz();
  }

  /**
   * Returns a copy, as INT64, of the coordinates of this rank's entries on one axis of the whole
   * tensor. The entries are in row-major order. Not collective.
   */
  public static NdArray localCoordinates(Tensor sparse, int axis) {
    SparseShard shard = SparseShard.require(value(sparse), "localCoordinates");
    int along = Axes.normalize(axis, shard.ndim());
    return Operation.run(
        shard.world(),
        List.of(shard),
        () -> shard.globalTuples().axis(along).array().astype(DType.INT64));
  }

  /** Returns a read-only view of the values of this rank's entries. Not collective. */
  public static NdArray localValues(Tensor sparse) {
    SparseShard shard = SparseShard.require(value(sparse), "localValues");
    return Operation.run(shard.world(), List.of(shard), () -> shard.block().values().asReadOnly());
  }

  /**
   * Returns the BOOL tensor that is true where an entry is stored, even a zero, and has fill false.
   * It shares the coordinates. Not collective.
   */
  public static Tensor pattern(Tensor sparse) {
    return tensor(Structure.pattern(value(sparse)));
  }

  /**
   * Returns the tensor with a function applied to its stored entries, and the same fill. The result
   * is FLOAT64, and shares the coordinates. Collective.
   *
   * @param function safe to call from several threads
   */
  public static Tensor mapStored(Tensor sparse, DoubleUnaryOperator function) {
    return tensor(Structure.mapStored(value(sparse), function));
  }

  /** Returns the tensor without the stored entries that equal its fill. Collective; it copies. */
  public static Tensor prune(Tensor sparse) {
    return tensor(Structure.prune(value(sparse)));
  }

  /**
   * Returns the tensor cut so that the ranks hold about equal numbers of entries, along the first
   * axis that allows it. Collective; entries move.
   */
  public static Tensor rebalance(Tensor sparse) {
    return tensor(Structure.rebalance(value(sparse), null));
  }

  /** As {@link #rebalance(Tensor)}, along a chosen axis. Collective; entries move. */
  public static Tensor rebalance(Tensor sparse, int axis) {
    return tensor(Structure.rebalance(value(sparse), axis));
  }
}
