package dev.tartan.internal.exec.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.array.internal.sparse.Values;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Builds a sparse matrix from its diagonals. */
public final class SparseDiagonals {
  private SparseDiagonals() {}

  /** Returns how many elements a diagonal has. */
  public static long length(long offset, long rows, long columns) {
    return offset >= 0 ? Math.min(rows, columns - offset) : Math.min(rows + offset, columns);
  }

  /**
   * Each rank makes the entries of its own rows, of which all hold equally many. Collective.
   *
   * @param diagonals dense, of one type and of their diagonals' lengths, at distinct offsets
   */
  public static SparseShard build(List<Value> diagonals, List<Long> offsets, long... shape) {
    RankWorld world = DenseShard.of(diagonals.getFirst()).world();
    DType dtype = diagonals.getFirst().dtype();
    Distribution target = Distribution.split(world.size(), 0, shape);
    world.expectThroughout(
        diagonals.stream().mapToDouble(each -> SparseShard.bytes(each.size(), dtype, 2)).sum());
    long[] localShape = target.localShape(world.rank());
    long firstRow = target.indices(world.rank(), 0).first();
    List<EntryList> lists = new ArrayList<>();
    for (int i = 0; i < diagonals.size(); i++) {
      long offset = offsets.get(i);
      long skipped = Math.max(0, -offset);
      Value diagonal = diagonals.get(i);
      long[] cuts = new long[world.size() + 1];
      for (int rank = 0; rank < world.size(); rank++) {
        cuts[rank + 1] = cuts[rank] + target.indices(rank, 0).size();
      }
      Arrays.setAll(cuts, rank -> Math.clamp(cuts[rank] - skipped, 0, diagonal.size()));
      Distribution beside =
          Distributions.reblock(Distribution.split(world.size(), 0, diagonal.size()), 0, cuts);
      Strided values = DenseShard.of(diagonal.redistribute(beside)).array();
      Indices stored = Values.positionsOfNonZeros(values);
      long row = cuts[world.rank()] + skipped;
      List<Indices> axes =
          List.of(
              Indices.compute(stored.size(), localShape[0], k -> row - firstRow + stored.get(k)),
              Indices.compute(stored.size(), shape[1], k -> row + offset + stored.get(k)));
      lists.add(
          new EntryList(
              new Tuples(localShape, axes, stored.size()),
              Values.take(values.contiguous(), stored)));
    }
    return SparseShard.compute(
        world, target, Scalar.zero(dtype), () -> EntryList.join(lists, dtype).toBlock());
  }
}
