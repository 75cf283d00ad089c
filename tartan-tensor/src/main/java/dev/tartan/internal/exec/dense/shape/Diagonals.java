package dev.tartan.internal.exec.dense.shape;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.View;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;

/** Diagonals and triangles. */
public final class Diagonals {
  private Diagonals() {}

  public static DenseShard extract(DenseShard tensor, View.Diagonal which) {
    int axis1 = which.axis1();
    int axis2 = which.axis2();
    long length = which.length(tensor.shape());
    Slice[] box = Slice.all(tensor.shape());
    box[axis1] = new Slice(which.firstRow(), 1, length);
    box[axis2] = new Slice(which.firstColumn(), 1, length);
    // A square has the same diagonal as its transpose, so let its rows be the axis that is cut.
    boolean byColumns = tensor.distribution().placement(axis1).isWhole();
    int last = tensor.ndim() - 1;
    int[] order =
        Axes.moving(last + 1, last - 1, byColumns ? axis2 : axis1, byColumns ? axis1 : axis2);
    DenseShard square = Slicing.of(tensor, box).transposed(order);
    Distribution rows =
        Distributions.contiguous(Distributions.makeWhole(square.distribution(), last));
    RankWorld world = tensor.world();
    long first = rows.indices(world.rank(), last - 1).first();
    Strided elements = view(square.movedTo(rows).array(), first);
    DenseShard diagonal =
        DenseShard.empty(world, Distributions.dropAxes(rows, last), tensor.dtype());
    diagonal.array().copyFrom(elements);
    return diagonal;
  }

  /** Returns the diagonal of the last two axes that starts at a column and crosses every row. */
  private static Strided view(Strided array, long column) {
    int last = array.ndim() - 1;
    long[] strides = Arrays.copyOf(array.layout().strides(), last);
    strides[last - 1] += array.stride(last);
    long offset = array.layout().offset() + column * array.stride(last);
    return array.view(Strides.of(Arrays.copyOf(array.shape(), last), strides, offset));
  }

  public static DenseShard embed(DenseShard vector, long offset) {
    RankWorld world = vector.world();
    long size = Math.addExact(vector.size(), Math.absExact(offset));
    Distribution target =
        vector.isReplicated()
            ? Distribution.replicated(world.size(), size, size)
            : Distribution.split(world.size(), 0, size, size);
    DenseShard matrix = DenseShard.filled(world, target, Scalar.zero(vector.dtype()));
    Slice[] box = {
      new Slice(Math.max(0, -offset), 1, vector.size()),
      new Slice(Math.max(0, offset), 1, vector.size())
    };
    DenseShard square = Slicing.of(matrix, box);
    Distribution rows = Distributions.dropAxes(square.distribution(), 1);
    view(square.array(), rows.indices(world.rank(), 0).first())
        .copyFrom(vector.movedTo(rows).array());
    return matrix;
  }

  public static DenseShard triangle(DenseShard tensor, boolean lower, long offset) {
    tensor.world().expect(tensor.weight());
    Strided columns = indices(tensor, -1, 0);
    Strided diagonal = indices(tensor, -2, offset).insertAxis(1);
    Strided kept = Ufunc.apply(lower ? Op.LESS_EQUAL : Op.GREATER_EQUAL, columns, diagonal);
    return tensor.withArray(
        Ufunc.apply(Op.WHERE, kept, tensor.array(), Strided.scalar(tensor.dtype(), 0L)));
  }

  private static Strided indices(DenseShard tensor, int axis, long shift) {
    IndexRuns runs = tensor.distribution().indices(tensor.world().rank(), axis);
    return Sequences.map(Sequences.range(0, runs.size()), local -> runs.global(local) + shift);
  }
}
