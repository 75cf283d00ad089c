package dev.tartan.internal.exec.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.op.View;
import dev.tartan.layout.Distribution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Changes the shapes of sparse tensors. Axes are checked already. All of it is collective. */
public final class SparseShapes {
  private SparseShapes() {}

  /** The tensor without some axes of extent 1. */
  public static SparseShard squeeze(SparseShard tensor, int... axes) {
    int[] kept = AxisLists.without(AxisLists.range(0, tensor.ndim()), axes);
    return SparseAssembly.rearrange(
        tensor,
        AxisLists.extents(tensor.shape(), kept),
        kept,
        entries -> entries.map(tuples -> tuples.select(kept)));
  }

  /** The elements, in row-major order, in another shape. */
  public static SparseShard reshape(SparseShard tensor, long[] shape) {
    Reshaping reshaping = new Reshaping(tensor.shape(), shape);
    return SparseAssembly.rearrange(
        tensor, shape, reshaping.survivors(), entries -> entries.map(reshaping::apply));
  }

  /** The tensor repeated to a larger shape. Every repeated entry is stored. */
  public static SparseShard broadcastTo(SparseShard tensor, long[] shape) {

    int added = shape.length - tensor.ndim();
    int[] survivors = new int[shape.length];
    Arrays.setAll(
        survivors, a -> a >= added && tensor.extent(a - added) == shape[a] ? a - added : -1);
    return SparseAssembly.rearrange(
        tensor, shape, survivors, entries -> entries.broadcastTo(shape));
  }

  /** Tensors of one world, whose shapes differ only along an axis, end to end along it. */
  public static SparseShard concatenate(List<SparseShard> tensors, int axis) {
    DType dtype = tensors.stream().map(SparseShard::dtype).reduce(DType::promote).orElseThrow();
    Scalar fill = tensors.getFirst().fill().astype(dtype);
    for (SparseShard tensor : tensors) {
      if (!tensor.fill().astype(dtype).sameNumber(fill)) {
        throw new IllegalArgumentException(
            "sparse tensors with the fills %s and %s cannot be joined; call withFill or toDense"
                .formatted(fill, tensor.fill()));
      }
    }
    RankWorld world = tensors.getFirst().world();
    boolean replicated = tensors.stream().allMatch(SparseShard::isReplicated);
    return Temporaries.freed(
        () -> {
          EntryList joined = joinEntries(tensors, axis, dtype);
          Tuples tuples = joined.tuples();
          Distribution target =
              replicated ? Distribution.replicated(world.size(), tuples.shape()) : null;
          return SparseAssembly.build(world, tuples, joined.values(), null, target).withFill(fill);
        });
  }

  private static EntryList joinEntries(List<SparseShard> tensors, int axis, DType dtype) {
    long extent = tensors.stream().mapToLong(each -> each.extent(axis)).reduce(0, Math::addExact);
    List<EntryList> shifted = new ArrayList<>();
    long next = 0;
    for (SparseShard tensor : tensors) {
      long offset = next;
      shifted.add(SparseAssembly.primaryEntries(tensor).mapAxis(axis, extent, i -> i + offset));
      next += tensor.extent(axis);
    }
    return EntryList.join(shifted, dtype);
  }

  /** NumPy's {@code diagonal}: the two axes give way to a new last one. */
  public static SparseShard diagonal(SparseShard tensor, View.Diagonal which) {
    int axis1 = which.axis1();
    int axis2 = which.axis2();
    long length = which.length(tensor.shape());
    int[] others = AxisLists.without(AxisLists.range(0, tensor.ndim()), new int[] {axis1, axis2});
    return SparseAssembly.rearrange(
        tensor,
        which.shape(tensor.shape()),
        AxisLists.union(others, new int[] {-1}),
        entries -> {
          Indices rows = entries.tuples().axis(axis1);
          Indices columns = entries.tuples().axis(axis2);
          return entries
              .where(i -> columns.get(i) - rows.get(i) == which.offset())
              .mapAxis(axis1, length, row -> row - which.firstRow())
              .map(tuples -> tuples.select(AxisLists.union(others, new int[] {axis1})));
        });
  }

  /** NumPy's {@code tril} or {@code triu}. */
  public static SparseShard triangle(SparseShard tensor, boolean lower, long k) {
    requireZeroFill(tensor, lower ? "tril" : "triu");
    int last = tensor.ndim() - 1;
    return SparseAssembly.rearrange(
        tensor,
        tensor.shape(),
        AxisLists.range(0, tensor.ndim()),
        entries -> {
          Indices rows = entries.tuples().axis(last - 1);
          Indices columns = entries.tuples().axis(last);
          return entries.where(
              i -> lower ? columns.get(i) - rows.get(i) <= k : columns.get(i) - rows.get(i) >= k);
        });
  }

  /** NumPy's {@code diag} of a vector: the square matrix that has it on diagonal k. */
  public static SparseShard diagonalMatrix(SparseShard vector, long k) {
    requireZeroFill(vector, "a diagonal matrix");
    long side = new View.DiagonalMatrix(k).shape(vector.shape())[0];
    return SparseAssembly.rearrange(
        vector,
        new long[] {side, side},
        new int[] {k == 0 ? 0 : -1, -1},
        entries ->
            entries
                .map(tuples -> tuples.select(0, 0))
                .mapAxis(0, side, index -> index + Math.max(0, -k))
                .mapAxis(1, side, index -> index + Math.max(0, k)));
  }

  private static void requireZeroFill(SparseShard tensor, String operation) {
    if (!tensor.fill().isZero()) {
      throw new IllegalArgumentException(
          "%s of a sparse tensor needs the fill 0, not %s; call withFill or toDense first"
              .formatted(operation, tensor.fill()));
    }
  }
}
