package dev.tartan.internal;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.internal.sparse.EntryCounts;
import dev.tartan.internal.sparse.Fills;
import dev.tartan.internal.sparse.ShardCoordinates;
import dev.tartan.internal.sparse.ShippedCopies;
import dev.tartan.internal.sparse.SparseRedistribution;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * A sparse tensor as one rank holds it: a block of entries in its shard's coordinates, and the
 * fill. Every rank knows all ranks' entry counts, so that planning needs no communication.
 */
public final class SparseTensor implements Tensor {
  private final RankWorld world;
  private final Distribution distribution;
  private final SparseBlock block;
  private final Scalar fill;
  private final EntryCounts counts;
  private final ShippedCopies copies;

  private SparseTensor(
      RankWorld world,
      Distribution distribution,
      SparseBlock block,
      Scalar fill,
      EntryCounts counts,
      ShippedCopies copies) {
    assert Arrays.equals(block.shape(), distribution.localShape(world.rank()))
        : block + " is not rank " + world.rank() + "'s part of " + distribution;
    assert fill.dtype() == block.dtype() : "a fill of " + fill.dtype() + " for " + block;
    this.world = world;
    this.distribution = distribution;
    this.block = block;
    this.fill = fill;
    this.counts = counts;
    this.copies = copies;
  }

  /** Wraps this rank's block. Collective. */
  public static SparseTensor of(
      RankWorld world, Distribution distribution, SparseBlock block, Scalar fill) {
    EntryCounts counts = EntryCounts.agree(world.comm(), distribution, block.entries());
    return new SparseTensor(world, distribution, block, fill, counts, new ShippedCopies());
  }

  /**
   * Wraps the block that {@code local} makes without communicating, and frees its scratch.
   * Collective: if it fails on one rank, all throw.
   */
  public static SparseTensor compute(
      RankWorld world, Distribution distribution, Scalar fill, Supplier<SparseBlock> local) {
    return of(world, distribution, world.comm().agree(() -> SparseBlock.scoped(local)), fill);
  }

  /** Runs a computation and frees all that it allocated, but for the tensor that it returns. */
  public static SparseTensor scoped(Supplier<SparseTensor> computation) {
    try (MemoryScope scope = MemoryScope.open()) {
      SparseTensor result = computation.get();
      result.keepIn(scope);
      return result;
    }
  }

  /** Stores the elements that are not zero. Collective. */
  public static SparseTensor fromDense(DenseTensor dense) {
    return fromDense(dense, Scalar.zero(dense.dtype()));
  }

  /** Stores the elements that the fill cannot stand for. Collective. */
  public static SparseTensor fromDense(DenseTensor dense, Scalar fill) {
    return compute(
        dense.world(),
        dense.distribution(),
        fill,
        () -> SparseBlocks.fromDense(dense.shard(), fill));
  }

  /** Returns {@code tensor} as a sparse one, or refuses it in the name of {@code operation}. */
  public static SparseTensor require(Tensor tensor, String operation) {
    return switch (tensor) {
      case SparseTensor sparse -> sparse;
      case DenseTensor _ ->
          throw new IllegalArgumentException(
              operation + " takes no dense tensor; call toSparse() on it first");
    };
  }

  public SparseBlock block() {
    return block;
  }

  /** Returns this rank's coordinates in the whole tensor, in the block's order. */
  public Tuples globalTuples() {
    return ShardCoordinates.toGlobal(block.tuples(), distribution, world.rank());
  }

  /** Returns this rank's entries, at their coordinates in the whole tensor. */
  public EntryList globalEntries() {
    return new EntryList(globalTuples(), block.values());
  }

  public Scalar fillValue() {
    return fill;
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

  /** Returns a tensor with other values for the same entries. Not collective. */
  public SparseTensor withValues(Strided values, Scalar newFill) {
    return withEntries(distribution, block.withValues(values), newFill);
  }

  /** Returns a tensor in which every rank has as many entries as in this one. Not collective. */
  public SparseTensor withEntries(Distribution layout, SparseBlock entries, Scalar newFill) {
    return new SparseTensor(world, layout, entries, newFill, counts, new ShippedCopies());
  }

  /** Returns the tensor whose axis i is this one's {@code axes[i]}. Not collective. */
  public SparseTensor transposed(int... axes) {
    return withEntries(Distributions.permute(distribution, axes), block.transposed(axes), fill);
  }

  /** Hands this tensor's memory, and that of its shipped copies, to the enclosing scope. */
  public void keepIn(MemoryScope scope) {
    block.buffers().forEach(scope::keep);
    copies.keepIn(scope);
  }

  /** As {@link #redistribute}, but this tensor remembers the copy, so that a loop moves it once. */
  public SparseTensor shipped(Distribution target) {
    return target.equals(distribution) ? this : copies.get(this, target).withFill(fill);
  }

  @Override
  public RankWorld world() {
    return world;
  }

  @Override
  public DType dtype() {
    return block.dtype();
  }

  @Override
  public Distribution distribution() {
    return distribution;
  }

  @Override
  public NdArray local() {
    throw new IllegalArgumentException(
        "a sparse tensor has no dense shard; call toDense() on it first, or read its entries with"
            + " Sparse.localCoordinates and Sparse.localValues");
  }

  @Override
  public SparseTensor redistribute(Distribution target) {
    return SparseRedistribution.to(this, target);
  }

  @Override
  public boolean isSparse() {
    return true;
  }

  @Override
  public SparseTensor toSparse() {
    return this;
  }

  @Override
  public DenseTensor toDense() {
    Strided shard = world.newShard(dtype(), distribution);
    block.writeTo(shard, fill);
    return new DenseTensor(world, distribution, shard);
  }

  @Override
  public double fill() {
    return Fills.toDouble(fill);
  }

  @Override
  public SparseTensor withFill(double value) {
    return withFill(Fills.of(dtype(), value));
  }

  @Override
  public SparseTensor withFill(long value) {
    return withFill(Fills.of(dtype(), value));
  }

  public SparseTensor withFill(Scalar value) {
    return new SparseTensor(world, distribution, block, value, counts, copies);
  }

  @Override
  public String toString() {
    return "Tensor(%s, %s, sparse with %d entries and fill %s, %s)"
        .formatted(dtype(), Axes.format(shape()), nnz(), fill, distribution);
  }
}
