package dev.tartan.internal.exec.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Storage;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * A sparse tensor as one rank holds it: a block of entries in its shard's coordinates, and the
 * fill. Every rank knows all ranks' entry counts, so that planning needs no communication.
 */
public final class SparseShard implements Shard {
  private final RankWorld world;
  private final Distribution distribution;
  private final SparseBlock stored;
  private final Scalar fill;
  private final EntryCounts counts;
  private final ShippedCopies copies;

  /**
   * The order of the stored block's axes. Transposing takes memory, so it waits for a collective
   * operation, in which all ranks would hear of a lack of it.
   */
  private final int[] order;

  private SparseShard(
      RankWorld world,
      Distribution distribution,
      SparseBlock stored,
      int[] order,
      Scalar fill,
      EntryCounts counts,
      ShippedCopies copies) {
    assert Arrays.equals(
            AxisLists.extents(stored.shape(), order), distribution.localShape(world.rank()))
        : stored + " is not rank " + world.rank() + "'s part of " + distribution;
    assert fill.dtype() == stored.dtype() : "a fill of " + fill.dtype() + " for " + stored;
    this.world = world;
    this.distribution = distribution;
    this.stored = stored;
    this.order = order;
    this.fill = fill;
    this.counts = counts;
    this.copies = copies;
  }

  /** Wraps this rank's block. Collective. */
  public static SparseShard of(
      RankWorld world, Distribution distribution, SparseBlock block, Scalar fill) {
    EntryCounts counts = EntryCounts.of(world, distribution, block.entries());
    return new SparseShard(
        world,
        distribution,
        block,
        AxisLists.range(0, block.ndim()),
        fill,
        counts,
        new ShippedCopies());
  }

  /** Returns the shard of a sparse value, or refuses the value in the name of {@code call}. */
  public static SparseShard require(Value value, String call) {
    return (SparseShard) Require.sparse(value, call).computed(call);
  }

  /** Wraps the block that {@code local} makes without communicating. Collective. */
  public static SparseShard compute(
      RankWorld world, Distribution distribution, Scalar fill, Supplier<SparseBlock> local) {
    return of(world, distribution, Temporaries.freed(local), fill);
  }

  /** Returns the memory of so many entries. */
  static double bytes(long entries, DType dtype, int ndim) {
    return (double) entries * (dtype.byteSize() + ndim * Long.BYTES);
  }

  public SparseBlock block() {
    return stored.transposed(order);
  }

  /** Returns this rank's coordinates in the whole tensor, in the block's order. */
  public Tuples globalTuples() {
    return ShardCoordinates.toGlobal(block().tuples(), distribution, world.rank());
  }

  /** Returns this rank's entries, at their coordinates in the whole tensor. */
  public EntryList globalEntries() {
    return new EntryList(globalTuples(), block().values());
  }

  /** Returns the number of stored entries; those that several ranks hold count once. */
  public long nnz() {
    return counts.total();
  }

  /** Returns the most entries that any rank holds. */
  public long largestBlock() {
    return counts.largest();
  }

  public long entriesOn(int rank) {
    return counts.on(rank);
  }

  /** Returns a shard with other values for the same entries. Not collective. */
  public SparseShard withValues(Strided values, Scalar newFill) {
    return withEntries(distribution, block().withValues(values), newFill);
  }

  /** Returns a shard of a tensor with as many entries on each rank as this one. Not collective. */
  public SparseShard withEntries(Distribution layout, SparseBlock entries, Scalar newFill) {
    return new SparseShard(
        world,
        layout,
        entries,
        AxisLists.range(0, entries.ndim()),
        newFill,
        counts,
        new ShippedCopies());
  }

  public SparseShard withFill(Scalar value) {
    return new SparseShard(world, distribution, stored, order, value, counts, copies);
  }

  /** Returns the shard whose axis i is this one's {@code axes[i]}. Not collective. */
  SparseShard transposed(int... axes) {
    int[] composed = Arrays.stream(axes).map(axis -> order[axis]).toArray();
    return new SparseShard(
        world,
        Distributions.permute(distribution, axes),
        stored,
        composed,
        fill,
        counts,
        new ShippedCopies());
  }

  /** Returns the shard with a new axis of extent 1. Not collective. */
  SparseShard withUnitAxis(int axis) {
    return withEntries(
        Distributions.insertAxis(distribution, axis, 1),
        EntryList.of(block()).insertAxis(axis).toBlock(),
        fill);
  }

  /** Returns the same entries in another distribution. Collective. */
  public SparseShard movedTo(Distribution target) {
    return SparseRedistribution.to(this, target);
  }

  /** As {@link #movedTo}, but this shard remembers the copy, so that a loop moves it once. */
  public SparseShard shipped(Distribution target) {
    return target.equals(distribution) ? this : copies.get(this, target).withFill(fill);
  }

  @Override
  public RankWorld world() {
    return world;
  }

  @Override
  public DType dtype() {
    return stored.dtype();
  }

  @Override
  public Distribution distribution() {
    return distribution;
  }

  @Override
  public Storage storage() {
    return Storage.SPARSE;
  }

  @Override
  public Scalar fill() {
    return fill;
  }

  @Override
  public List<Strided> arrays() {
    return stored.buffers();
  }

  @Override
  public double weight() {
    return bytes(nnz(), dtype(), ndim());
  }

  @Override
  public Strided scalar() {
    return stored.toDense(fill);
  }

  @Override
  public SparseShard relabelled(RankWorld host, Distribution layout) {
    return of(host, layout, block(), fill);
  }

  @Override
  public String toString() {
    return "Tensor(%s, %s, sparse with %d entries and fill %s, %s)"
        .formatted(dtype(), Axes.format(shape()), nnz(), fill, distribution);
  }
}
