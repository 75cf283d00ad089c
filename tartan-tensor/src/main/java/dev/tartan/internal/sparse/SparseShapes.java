package dev.tartan.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.Duplicates;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.SparseTensor;
import dev.tartan.layout.Distribution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Changes the shapes of sparse tensors. Axes are checked already. All of it is collective. */
public final class SparseShapes {
  private SparseShapes() {}

  /** The tensor without some axes of extent 1. */
  public static SparseTensor squeeze(SparseTensor tensor, int... axes) {
    int[] kept = AxisLists.without(AxisLists.range(0, tensor.ndim()), axes);
    return SparseAssembly.rearrange(
        tensor,
        AxisLists.extents(tensor.shape(), kept),
        kept,
        entries -> entries.map(tuples -> tuples.select(kept)));
  }

  /** The tensor with a new axis of extent 1. */
  public static SparseTensor expandDims(SparseTensor tensor, int axis) {
    int[] survivors = new int[tensor.ndim() + 1];
    Arrays.setAll(survivors, a -> a < axis ? a : a == axis ? -1 : a - 1);
    long[] shape = Arrays.stream(survivors).mapToLong(a -> a < 0 ? 1 : tensor.extent(a)).toArray();
    return SparseAssembly.rearrange(tensor, shape, survivors, entries -> entries.insertAxis(axis));
  }

  /** The elements, in row-major order, in another shape, of which one extent may be -1. */
  public static SparseTensor reshape(SparseTensor tensor, long[] shape) {
    Reshaping reshaping = new Reshaping(tensor.shape(), shape);
    return SparseAssembly.rearrange(
        tensor, reshaping.shape(), reshaping.survivors(), entries -> entries.map(reshaping::apply));
  }

  /** The tensor repeated to a larger shape. Every repeated entry is stored. */
  public static SparseTensor broadcastTo(SparseTensor tensor, long[] shape) {
    if (Arrays.stream(shape).anyMatch(extent -> extent < 0)
        || !Arrays.equals(Axes.broadcast(tensor.shape(), shape), shape)) {
      throw new IllegalArgumentException(
          "shape %s does not broadcast to %s"
              .formatted(Axes.format(tensor.shape()), Axes.format(shape)));
    }
    int added = shape.length - tensor.ndim();
    int[] survivors = new int[shape.length];
    Arrays.setAll(
        survivors, a -> a >= added && tensor.extent(a - added) == shape[a] ? a - added : -1);
    return SparseAssembly.rearrange(
        tensor, shape, survivors, entries -> entries.broadcastTo(shape));
  }

  /** Tensors of one world, whose shapes differ only along an axis, end to end along it. */
  public static SparseTensor concatenate(List<SparseTensor> tensors, int axis) {
    DType dtype = tensors.stream().map(SparseTensor::dtype).reduce(DType::promote).orElseThrow();
    Scalar fill = tensors.getFirst().fillValue().astype(dtype);
    for (SparseTensor tensor : tensors) {
      if (!tensor.fillValue().astype(dtype).sameNumber(fill)) {
        throw new IllegalArgumentException(
            "sparse tensors with the fills %s and %s cannot be joined; call withFill or toDense"
                .formatted(fill, tensor.fillValue()));
      }
    }
    RankWorld world = tensors.getFirst().world();
    boolean replicated = tensors.stream().allMatch(SparseTensor::isReplicated);
    return SparseTensor.scoped(
        () -> {
          EntryList joined = world.comm().agree(() -> joinEntries(tensors, axis, dtype));
          Tuples tuples = joined.tuples();
          Distribution target =
              replicated ? Distribution.replicated(world.size(), tuples.shape()) : null;
          return SparseAssembly.build(world, tuples, joined.values(), Duplicates.REFUSE, target)
              .withFill(fill);
        });
  }

  private static EntryList joinEntries(List<SparseTensor> tensors, int axis, DType dtype) {
    long extent = tensors.stream().mapToLong(each -> each.extent(axis)).reduce(0, Math::addExact);
    List<EntryList> shifted = new ArrayList<>();
    long next = 0;
    for (SparseTensor tensor : tensors) {
      long offset = next;
      shifted.add(SparseAssembly.primaryEntries(tensor).mapAxis(axis, extent, i -> i + offset));
      next += tensor.extent(axis);
    }
    return EntryList.join(shifted, dtype);
  }

  /** NumPy's {@code diagonal}: the two axes give way to a new last one. */
  public static SparseTensor diagonal(SparseTensor tensor, long offset, int axis1, int axis2) {
    long skippedRows = offset < 0 ? -Math.max(offset, -Long.MAX_VALUE) : 0;
    long length =
        Math.max(
            0,
            Math.min(
                tensor.extent(axis1) - skippedRows, tensor.extent(axis2) - Math.max(offset, 0)));
    int[] others = AxisLists.without(AxisLists.range(0, tensor.ndim()), new int[] {axis1, axis2});
    return SparseAssembly.rearrange(
        tensor,
        AxisLists.join(AxisLists.extents(tensor.shape(), others), new long[] {length}),
        AxisLists.union(others, new int[] {-1}),
        entries -> {
          Indices rows = entries.tuples().axis(axis1);
          Indices columns = entries.tuples().axis(axis2);
          return entries
              .where(i -> columns.get(i) - rows.get(i) == offset)
              .mapAxis(axis1, length, row -> row - skippedRows)
              .map(tuples -> tuples.select(AxisLists.union(others, new int[] {axis1})));
        });
  }

  /** NumPy's {@code tril} or {@code triu}. */
  public static SparseTensor triangle(SparseTensor tensor, boolean lower, long k) {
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
  public static SparseTensor diagonalMatrix(SparseTensor vector, long k) {
    requireZeroFill(vector, "a diagonal matrix");
    long side = Math.addExact(vector.extent(0), Math.absExact(k));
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

  private static void requireZeroFill(SparseTensor tensor, String operation) {
    if (!tensor.fillValue().isZero()) {
      throw new IllegalArgumentException(
          "%s of a sparse tensor needs the fill 0, not %s; call withFill or toDense first"
              .formatted(operation, tensor.fillValue()));
    }
  }
}
