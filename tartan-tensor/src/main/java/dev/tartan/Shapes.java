package dev.tartan;

import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.tensors;
import static dev.tartan.internal.TensorHandle.value;
import static dev.tartan.internal.TensorHandle.valuesOf;

import dev.tartan.array.internal.Axes;
import dev.tartan.internal.composite.Fills;
import dev.tartan.internal.composite.Padding;
import dev.tartan.internal.composite.Rearrangements;
import dev.tartan.internal.composite.Takes;
import dev.tartan.internal.op.View;
import java.util.List;

/**
 * Rearranges tensors, as the NumPy functions of the same names do. {@link Tensor#reshape} and
 * {@link Tensor#transpose} are methods.
 *
 * <p>Everything here is collective unless it says otherwise, and nothing gathers a tensor. Sparse
 * operands give a sparse result, except where a function says that it takes dense ones.
 */
public final class Shapes {
  private Shapes() {}

  /** Where {@link #pad(Tensor, long[], long[], PadMode)} takes its values from. */
  public enum PadMode {
    /** The nearest element: {@code a a | a b c | c c}. */
    EDGE,
    /** A mirror on the outermost element: {@code c b | a b c | b a}. */
    REFLECT,
    /** A mirror beyond the outermost element: {@code b a | a b c | c b}. */
    SYMMETRIC,
    /** The opposite end: {@code b c | a b c | a b}. */
    WRAP
  }

  /** Returns the elements in row-major order, as {@code reshape(-1)}. */
  public static Tensor flatten(Tensor tensor) {
    return tensor.reshape(-1);
  }

  /** Returns a view with a new axis of extent 1, which becomes {@code axis}. Not collective. */
  public static Tensor expandDims(Tensor tensor, int axis) {
    return tensor(value(tensor).insertAxis(Axes.normalize(axis, tensor.ndim() + 1)));
  }

  /**
   * Removes the given axes of extent 1, or all such axes if none are given. The result is a view
   * unless one of them is cut.
   */
  public static Tensor squeeze(Tensor tensor, int... axes) {
    return tensor(tensor, Rearrangements.squeeze(value(tensor), axes));
  }

  /** Returns a view in which axis {@code source} is axis {@code destination}. Not collective. */
  public static Tensor moveAxis(Tensor tensor, int source, int destination) {
    int ndim = tensor.ndim();
    return tensor.transpose(
        Axes.moving(ndim, Axes.normalize(destination, ndim), Axes.normalize(source, ndim)));
  }

  /** Returns a view with two axes exchanged. Not collective. */
  public static Tensor swapAxes(Tensor tensor, int first, int second) {
    return tensor(value(tensor).swapAxes(first, second));
  }

  /** Repeats a tensor to a larger shape. A dense result is a view unless a cut axis grows. */
  public static Tensor broadcastTo(Tensor tensor, long... shape) {
    return tensor(value(tensor).broadcastTo(shape));
  }

  /** Broadcasts each tensor to the shape that all have in common, as {@link #broadcastTo}. */
  public static List<Tensor> broadcastArrays(Tensor... tensors) {
    return tensors(Rearrangements.broadcastTogether(valuesOf(List.of(tensors))));
  }

  /**
   * Returns the coordinate grids of 1-d tensors, as views, with NumPy's default {@code xy}
   * indexing: the first tensor runs along axis 1 and the second along axis 0.
   */
  public static List<Tensor> meshgrid(Tensor... vectors) {
    List<Tensor> grids = meshgridIj(vectors);
    return grids.size() < 2 ? grids : grids.stream().map(grid -> swapAxes(grid, 0, 1)).toList();
  }

  /** As {@link #meshgrid}, with {@code ij} indexing: tensor k runs along axis k. */
  public static List<Tensor> meshgridIj(Tensor... vectors) {
    return tensors(Rearrangements.grids(valuesOf(List.of(vectors))));
  }

  /**
   * Copies tensors end to end along an axis. Their types promote, and the result is laid out like
   * the largest split one. It is sparse if all are.
   */
  public static Tensor concat(int axis, Tensor... tensors) {
    return concat(axis, List.of(tensors));
  }

  /** As {@link #concat(int, Tensor...)}. */
  public static Tensor concat(int axis, List<Tensor> tensors) {
    return tensor(Rearrangements.concat(valuesOf(tensors), axis));
  }

  /** Copies tensors of one shape side by side along a new axis. */
  public static Tensor stack(int axis, Tensor... tensors) {
    return stack(axis, List.of(tensors));
  }

  /** As {@link #stack(int, Tensor...)}. */
  public static Tensor stack(int axis, List<Tensor> tensors) {
    return tensor(Rearrangements.stack(valuesOf(tensors), axis));
  }

  /** Returns the tensor at each index of an axis, as views unless that axis is cut. */
  public static List<Tensor> unstack(Tensor tensor, int axis) {
    return tensors(Rearrangements.unstack(value(tensor), Axes.normalize(axis, tensor.ndim())));
  }

  /**
   * Cuts a tensor along an axis into {@code sections} slices, whose extents differ by at most one,
   * the longer ones first. They are views unless the axis is cyclic.
   */
  public static List<Tensor> arraySplit(Tensor tensor, int sections, int axis) {
    return tensors(
        Rearrangements.split(value(tensor), sections, Axes.normalize(axis, tensor.ndim())));
  }

  /** Reverses the given axes, or all if none are given. A view, unless one of them is cut. */
  public static Tensor flip(Tensor tensor, int... axes) {
    return tensor(Rearrangements.flip(value(tensor), axes));
  }

  /** Copies a tensor with its elements shifted round in row-major order. */
  public static Tensor roll(Tensor tensor, long shift) {
    return roll(flatten(tensor), shift, 0).reshape(tensor.shape());
  }

  /** Copies a tensor shifted along an axis; what leaves one end enters at the other. */
  public static Tensor roll(Tensor tensor, long shift, int axis) {
    return tensor(
        tensor, Rearrangements.roll(value(tensor), shift, Axes.normalize(axis, tensor.ndim())));
  }

  /** Repeats the whole tensor along each axis. The counts line up with the last axes. */
  public static Tensor tile(Tensor tensor, long... counts) {
    return tensor(tensor, Rearrangements.tile(value(tensor), counts));
  }

  /** Repeats each index of an axis {@code count} times in a row. */
  public static Tensor repeat(Tensor tensor, long count, int axis) {
    int along = Axes.normalize(axis, tensor.ndim());
    return tensor(tensor, Rearrangements.repeat(value(tensor), along, along + 1, count));
  }

  /** Repeats each index of an axis as often as the integers in {@code counts} say. */
  public static Tensor repeat(Tensor tensor, Tensor counts, int axis) {
    return tensor(Takes.repeat(value(tensor), value(counts), Axes.normalize(axis, tensor.ndim())));
  }

  /** Copies a dense tensor into a border of zeros that is {@code width} wide on every side. */
  public static Tensor pad(Tensor tensor, long width) {
    return pad(tensor, new long[] {width}, new long[] {width}, 0L);
  }

  /**
   * Copies a dense tensor into a border of {@code value}. The widths before and after are given for
   * each axis, or once for all.
   */
  public static Tensor pad(Tensor tensor, long[] before, long[] after, double value) {
    return tensor(
        new Padding(value(tensor), before, after).with(Fills.element(tensor.dtype(), value)));
  }

  /** As {@link #pad(Tensor, long[], long[], double)}, exact for every long. */
  public static Tensor pad(Tensor tensor, long[] before, long[] after, long value) {
    return tensor(
        new Padding(value(tensor), before, after).with(Fills.element(tensor.dtype(), value)));
  }

  /** As {@link #pad(Tensor, long[], long[], double)}, with a border of the tensor's own values. */
  public static Tensor pad(Tensor tensor, long[] before, long[] after, PadMode mode) {
    return tensor(
        new Padding(value(tensor), before, after)
            .with((index, extent) -> source(mode, index, extent)));
  }

  /** Copies out the main diagonal of the first two axes, which becomes the last axis. */
  public static Tensor diagonal(Tensor tensor) {
    return diagonal(tensor, 0, 0, 1);
  }

  /** Copies out the diagonal {@code offset} above the main one of two axes, as the last axis. */
  public static Tensor diagonal(Tensor tensor, long offset, int axis1, int axis2) {
    return tensor(Rearrangements.diagonal(value(tensor), offset, axis1, axis2));
  }

  /** Returns the matrix with a vector on its diagonal, or the diagonal of a matrix. */
  public static Tensor diag(Tensor tensor) {
    return diag(tensor, 0);
  }

  /** As {@link #diag(Tensor)}, for the diagonal {@code offset} above the main one. */
  public static Tensor diag(Tensor tensor, long offset) {
    return switch (tensor.ndim()) {
      case 1 -> tensor(new View.DiagonalMatrix(offset).on(value(tensor)));
      case 2 -> diagonal(tensor, offset, 0, 1);
      default ->
          throw new IllegalArgumentException(
              "diag takes a vector or a matrix, not shape " + Axes.format(tensor.shape()));
    };
  }

  /** Copies a tensor with zeros above the main diagonal of its last two axes. */
  public static Tensor tril(Tensor tensor) {
    return tril(tensor, 0);
  }

  /** Copies a tensor with zeros above the diagonal that is {@code offset} above the main one. */
  public static Tensor tril(Tensor tensor, long offset) {
    return tensor(Rearrangements.triangle(value(tensor), true, offset));
  }

  /** Copies a tensor with zeros below the main diagonal of its last two axes. */
  public static Tensor triu(Tensor tensor) {
    return triu(tensor, 0);
  }

  /** Copies a tensor with zeros below the diagonal that is {@code offset} above the main one. */
  public static Tensor triu(Tensor tensor, long offset) {
    return tensor(Rearrangements.triangle(value(tensor), false, offset));
  }

  /** Returns the index whose value stands at {@code index}, which is outside the axis. */
  private static long source(PadMode mode, long index, long extent) {
    return switch (mode) {
      case EDGE -> Math.clamp(index, 0, extent - 1);
      case WRAP -> Math.floorMod(index, extent);
      case REFLECT -> {
        long phase = Math.floorMod(index, Math.max(1, 2 * extent - 2));
        yield Math.min(phase, 2 * extent - 2 - phase);
      }
      case SYMMETRIC -> {
        long phase = Math.floorMod(index, 2 * extent);
        yield Math.min(phase, 2 * extent - 1 - phase);
      }
    };
  }
}
