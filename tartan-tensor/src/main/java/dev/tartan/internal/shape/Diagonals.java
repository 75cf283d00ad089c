package dev.tartan.internal.shape;

import dev.tartan.Tensor;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.SparseTensor;
import dev.tartan.internal.create.Factory;
import dev.tartan.internal.sparse.SparseShapes;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;

/** Diagonals and triangles. */
public final class Diagonals {
  private Diagonals() {}

  public static Tensor extract(Tensor tensor, long offset, int axis1, int axis2) {
    long shift = Math.clamp(offset, -tensor.extent(axis1), tensor.extent(axis2));
    return switch (tensor) {
      case SparseTensor sparse -> SparseShapes.diagonal(sparse, shift, axis1, axis2);
      case DenseTensor dense -> Temporaries.freed(() -> extract(dense, shift, axis1, axis2));
    };
  }

  private static DenseTensor extract(DenseTensor tensor, long offset, int axis1, int axis2) {
    long row = Math.max(0, -offset);
    long column = Math.max(0, offset);
    long length = Math.min(tensor.extent(axis1) - row, tensor.extent(axis2) - column);
    Slice[] box = Slicing.all(tensor.shape());
    box[axis1] = new Slice(row, 1, length);
    box[axis2] = new Slice(column, 1, length);
    // A square has the same diagonal as its transpose, so let its rows be the axis that is cut.
    boolean byColumns = tensor.distribution().placement(axis1).isWhole();
    int last = tensor.ndim() - 1;
    int[] order =
        Transpose.moving(last + 1, last - 1, byColumns ? axis2 : axis1, byColumns ? axis1 : axis2);
    DenseTensor square = Transpose.view(Slicing.dense(tensor, box), order);
    Distribution rows =
        Distributions.contiguous(Distributions.makeWhole(square.distribution(), last));
    RankWorld world = tensor.world();
    long first = rows.indices(world.rank(), last - 1).first();
    Strided diagonal = view(square.redistribute(rows).shard(), first).copy();
    return new DenseTensor(world, Distributions.dropAxes(rows, last), diagonal);
  }

  /** Returns the diagonal of the last two axes that starts at a column and crosses every row. */
  private static Strided view(Strided array, long column) {
    int last = array.ndim() - 1;
    long[] strides = Arrays.copyOf(array.layout().strides(), last);
    strides[last - 1] += array.stride(last);
    long offset = array.layout().offset() + column * array.stride(last);
    return array.view(Strides.of(Arrays.copyOf(array.shape(), last), strides, offset));
  }

  public static Tensor embed(Tensor vector, long offset) {
    return switch (vector) {
      case SparseTensor sparse -> SparseShapes.diagonalMatrix(sparse, offset);
      case DenseTensor dense -> embedDense(dense, offset);
    };
  }

  private static DenseTensor embedDense(DenseTensor vector, long offset) {
    RankWorld world = vector.world();
    long size = Math.addExact(vector.size(), Math.absExact(offset));
    Factory factory = vector.isReplicated() ? Factory.replicated(world) : Factory.split(world, 0);
    DenseTensor matrix = factory.filled(Strided.scalar(vector.dtype(), 0L), size, size);
    Slice[] box = {
      new Slice(Math.max(0, -offset), 1, vector.size()),
      new Slice(Math.max(0, offset), 1, vector.size())
    };
    DenseTensor square = Slicing.dense(matrix, box);
    Distribution rows = Distributions.dropAxes(square.distribution(), 1);
    view(square.shard(), rows.indices(world.rank(), 0).first())
        .copyFrom(vector.redistribute(rows).shard());
    return matrix;
  }

  public static Tensor triangle(Tensor tensor, boolean lower, long offset) {
    if (tensor.ndim() < 2) {
      throw new IllegalArgumentException(
          (lower ? "tril" : "triu") + " needs two axes, not shape " + Axes.format(tensor.shape()));
    }
    long shift = Math.clamp(offset, -tensor.extent(-2), tensor.extent(-1));
    return switch (tensor) {
      case SparseTensor sparse -> SparseShapes.triangle(sparse, lower, shift);
      case DenseTensor dense ->
          Temporaries.freed(
              () -> dense.withShard(Temporaries.shard(dense, () -> mask(dense, lower, shift))));
    };
  }

  private static Strided mask(DenseTensor tensor, boolean lower, long offset) {
    Strided columns = indices(tensor, -1, 0);
    Strided diagonal = indices(tensor, -2, offset).insertAxis(1);
    Strided kept = Ufunc.apply(lower ? Op.LESS_EQUAL : Op.GREATER_EQUAL, columns, diagonal);
    return Ufunc.apply(Op.WHERE, kept, tensor.shard(), Strided.scalar(tensor.dtype(), 0L));
  }

  private static Strided indices(DenseTensor tensor, int axis, long shift) {
    IndexRuns runs = tensor.distribution().indices(tensor.world().rank(), axis);
    return Sequences.map(Sequences.range(0, runs.size()), local -> runs.global(local) + shift);
  }
}
