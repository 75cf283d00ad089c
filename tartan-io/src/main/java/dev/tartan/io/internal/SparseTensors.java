package dev.tartan.io.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tartan.Tensor;
import dev.tartan.array.Duplicates;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.WorldHandle;
import dev.tartan.internal.composite.Structure;
import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.sparse.SparseAssembly;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.layout.Distribution;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sparse tensors to and from the entries that files list. */
public final class SparseTensors {
  private SparseTensors() {}

  /** Builds a tensor from entries within the shape, summing duplicates. Collective. */
  public static Tensor build(FileJob job, long[] shape, Entries entries, Scalar fill) {
    List<Indices> axes =
        job.agree(
            () ->
                IntStream.range(0, shape.length)
                    .mapToObj(
                        axis -> entries.coordinates().get(axis).as(Indices.typeFor(shape[axis])))
                    .map(Indices::of)
                    .toList());
    Tuples positions = new Tuples(shape, axes, entries.count());
    Distribution chosen = job.factory().chosen(shape).orElse(null);
    Tensor tensor = assemble(job, positions, entries.values(), Duplicates.SUM, chosen);
    return TensorHandle.tensor(shard(tensor).withFill(fill));
  }

  /** Builds a tensor with fill 0 from checked entries; a null target balances them. Collective. */
  public static Tensor assemble(
      FileJob job,
      Tuples positions,
      Strided values,
      Duplicates rule,
      @Nullable Distribution target) {
    RankWorld world = WorldHandle.ranks(job.world());
    return TensorHandle.tensor(
        Operation.run(
            world,
            List.of(),
            () -> {
              // No rank knows how many entries the others have read.
              world.expectThroughout(Double.POSITIVE_INFINITY);
              return SparseAssembly.build(world, positions, values, rule, target);
            }));
  }

  private static SparseShard shard(Tensor tensor) {
    return SparseShard.require(TensorHandle.value(tensor), "writing a file");
  }

  /** Returns the smallest shape that holds all ranks' entries. Collective. */
  public static long[] bounds(FileJob job, Entries entries) {
    return entries.coordinates().stream()
        .mapToLong(axis -> job.world().comm().allReduce(largest(Indices.of(axis)) + 1, Monoid.MAX))
        .toArray();
  }

  /** Returns entries that, rank after rank, are in row-major order. Collective. */
  public static Entries entriesToWrite(Tensor tensor) {
    SparseShard ordered = (SparseShard) Structure.inRowMajorOrder(shard(tensor));
    List<Strided> axes = ordered.globalTuples().axes().stream().map(Indices::array).toList();
    Strided values = ordered.block().values();
    // Every rank has the entry of a 0-d tensor.
    boolean isCopy = tensor.ndim() == 0 && tensor.world().rank() > 0;
    return new Entries(axes, isCopy ? values.slice(0, 0, 0) : values);
  }

  public static Scalar fill(Tensor tensor) {
    return tensor.isSparse() ? shard(tensor).fill() : Scalar.zero(tensor.dtype());
  }

  /** Whether the fill differs in any bit from the zero that files imply. */
  public static boolean hasFill(Tensor tensor) {
    return !fill(tensor).equals(Scalar.zero(tensor.dtype()));
  }

  /** Refuses INT64 indices that lie outside an axis. */
  public static void requireBelow(Strided indices, long extent) {
    MemorySegment all = indices.segment();
    for (long i = 0; i < indices.size(); i++) {
      long index = all.getAtIndex(JAVA_LONG, i);
      if (index < 0 || index >= extent) {
        throw new BadFile(
            "it is damaged: the index " + index + " lies outside an axis of size " + extent);
      }
    }
  }

  private static long largest(Indices indices) {
    long largest = -1;
    for (long i = 0; i < indices.size(); i++) {
      largest = Math.max(largest, indices.get(i));
    }
    return largest;
  }
}
