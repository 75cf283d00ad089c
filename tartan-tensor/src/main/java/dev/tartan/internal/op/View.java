package dev.tartan.internal.op;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.sparse.AxisLists;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;

/** Rearranges the elements of one tensor, by a rule that their values do not enter. */
public sealed interface View extends Primitive {
  /** Returns the result's shape. It may overwrite the operand's. */
  long[] shape(long[] operand);

  @Override
  default List<TensorType> infer(List<TensorType> operands) {
    return List.of(operands.getFirst().withShape(shape(operands.getFirst().shape())));
  }

  @Override
  default String name() {
    String name = getClass().getSimpleName();
    return Character.toLowerCase(name.charAt(0)) + name.substring(1);
  }

  /** Axis i of the result is the operand's {@code order[i]}. */
  record Transpose(List<Integer> order) implements View {
    @Override
    public long[] shape(long[] operand) {
      return AxisLists.extents(operand, Lists.ints(order));
    }
  }

  /** One resolved slice of each axis. */
  record Section(List<Slice> box) implements View {
    @Override
    public long[] shape(long[] operand) {
      return box.stream().mapToLong(Slice::count).toArray();
    }
  }

  record InsertAxis(int axis) implements View {
    @Override
    public long[] shape(long[] operand) {
      return Axes.splice(operand, axis, axis, 1);
    }
  }

  record DropAxes(List<Integer> axes) implements View {
    @Override
    public long[] shape(long[] operand) {
      return AxisLists.extents(
          operand, AxisLists.without(AxisLists.range(0, operand.length), Lists.ints(axes)));
    }
  }

  record Broadcast(List<Long> extents) implements View {
    static Broadcast of(long[] shape, long[] target) {
      int added = target.length - shape.length;
      boolean fits = added >= 0;
      for (int axis = 0; fits && axis < shape.length; axis++) {
        fits = shape[axis] == 1 || shape[axis] == target[axis + added];
      }
      if (!fits || Arrays.stream(target).anyMatch(extent -> extent < 0)) {
        throw new IllegalArgumentException(
            "shape " + Axes.format(shape) + " does not broadcast to " + Axes.format(target));
      }
      return new Broadcast(Lists.of(target));
    }

    @Override
    public long[] shape(long[] operand) {
      return Lists.longs(extents);
    }
  }

  /** The elements in row-major order, of which there may be more than 2^63. */
  record Reshape(List<Long> extents) implements View {
    /** Works out an extent of -1, and refuses a shape of another size. */
    static long[] resolve(long[] old, long[] wanted) {
      if (AxisLists.product(old) < Long.MAX_VALUE) {
        return Axes.resolve(wanted, Axes.size(old));
      }
      BigInteger size = size(old, old.length);
      long[] shape = wanted.clone();
      for (int axis = 0; axis < shape.length; axis++) {
        BigInteger others = size(shape, shape.length).negate();
        if (shape[axis] == -1 && others.signum() > 0) {
          shape[axis] = size.divide(others).longValue();
        }
      }
      if (Arrays.stream(shape).anyMatch(extent -> extent < 0)
          || !size(shape, shape.length).equals(size)) {
        throw new IllegalArgumentException(
            "cannot reshape " + size + " elements into shape " + Axes.format(wanted));
      }
      return shape;
    }

    /** Returns the product of some leading extents. */
    public static BigInteger size(long[] shape, int leadingAxes) {
      return Arrays.stream(shape, 0, leadingAxes)
          .mapToObj(BigInteger::valueOf)
          .reduce(BigInteger.ONE, BigInteger::multiply);
    }

    @Override
    public long[] shape(long[] operand) {
      return Lists.longs(extents);
    }
  }

  /** A shift round an axis, by more than 0 and less than its extent. */
  record Roll(long shift, int axis) implements View {
    @Override
    public long[] shape(long[] operand) {
      return operand;
    }
  }

  /** A diagonal of two axes, which becomes the last axis. The offset stays within the matrix. */
  record Diagonal(long offset, int axis1, int axis2) implements View {
    public long firstRow() {
      return Math.max(0, -offset);
    }

    public long firstColumn() {
      return Math.max(0, offset);
    }

    public long length(long[] operand) {
      return Math.min(operand[axis1] - firstRow(), operand[axis2] - firstColumn());
    }

    @Override
    public long[] shape(long[] operand) {
      long[] others = new DropAxes(List.of(axis1, axis2)).shape(operand);
      return Axes.splice(others, others.length, others.length, length(operand));
    }
  }

  /** The square matrix of zeros that has a vector on a diagonal. */
  record DiagonalMatrix(long offset) implements View {
    @Override
    public long[] shape(long[] operand) {
      long side = Math.addExact(operand[0], Math.absExact(offset));
      return new long[] {side, side};
    }
  }

  /** The last two axes, with zeros above or below a diagonal. */
  record Triangle(boolean lower, long offset) implements View {
    @Override
    public String name() {
      return lower ? "tril" : "triu";
    }

    @Override
    public long[] shape(long[] operand) {
      return operand;
    }
  }
}
