package dev.tartan.internal.composite;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Slice;
import dev.tartan.internal.exec.dense.index.Positions;
import dev.tartan.internal.op.Join;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.View;
import dev.tartan.internal.op.Worlds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Checks the arguments of NumPy's functions of shapes, and writes them as views and joins. */
public final class Rearrangements {
  private Rearrangements() {}

  public static Value squeeze(Value x, int[] axes) {
    if (axes.length == 0) {
      return x.dropAxes(IntStream.range(0, x.ndim()).filter(axis -> x.extent(axis) == 1).toArray());
    }
    int[] normalized = Axes.distinct(axes, x.ndim());
    for (int axis : normalized) {
      if (x.extent(axis) != 1) {
        throw new IllegalArgumentException(
            "cannot squeeze axis " + axis + " of shape " + Axes.format(x.shape()));
      }
    }
    return x.dropAxes(normalized);
  }

  public static long[] commonShape(List<Value> values) {
    return values.stream().map(Value::shape).reduce(new long[0], Axes::broadcast);
  }

  public static List<Value> broadcastTogether(List<Value> values) {
    long[] shape = commonShape(values);
    return values.stream().map(value -> value.broadcastTo(shape)).toList();
  }

  public static List<Value> grids(List<Value> vectors) {
    List<Value> upright = new ArrayList<>();
    for (Value vector : vectors) {
      upright.add(vector.reshape(Axes.alongOne(vectors.size(), upright.size(), vector.size())));
    }
    return broadcastTogether(upright);
  }

  public static Value concat(List<Value> given, int axis) {
    List<Value> values = meeting(given);
    long[] shape = values.getFirst().shape();
    int along = Axes.normalize(axis, shape.length);
    for (Value value : values) {
      long[] other = value.shape();
      if (other.length != shape.length
          || !Arrays.equals(Axes.splice(other, along, along + 1, shape[along]), shape)) {
        throw new IllegalArgumentException(
            "shapes %s and %s cannot be joined along axis %d"
                .formatted(Axes.format(shape), Axes.format(other), along));
      }
    }
    return new Join(along).on(values.toArray(Value[]::new));
  }

  public static Value stack(List<Value> given, int axis) {
    List<Value> values = meeting(given);
    long[] shape = values.getFirst().shape();
    int along = Axes.normalize(axis, shape.length + 1);
    for (Value value : values) {
      if (!Arrays.equals(value.shape(), shape)) {
        throw new IllegalArgumentException(
            "cannot stack shapes " + Axes.format(shape) + " and " + Axes.format(value.shape()));
      }
    }
    return concat(values.stream().map(value -> value.insertAxis(along)).toList(), along);
  }

  private static List<Value> meeting(List<Value> values) {
    if (values.isEmpty()) {
      throw new IllegalArgumentException("there must be at least one tensor to join");
    }
    return Worlds.common(values);
  }

  public static List<Value> unstack(Value x, int axis) {
    return LongStream.range(0, x.extent(axis)).mapToObj(index -> x.select(axis, index)).toList();
  }

  public static List<Value> split(Value x, int sections, int axis) {
    if (sections < 1) {
      throw new IllegalArgumentException("cannot split a tensor into " + sections + " sections");
    }
    long[] cuts = new long[sections + 1];
    Arrays.setAll(cuts, i -> Parallel.boundary(x.extent(axis), sections, i));
    return IntStream.range(0, sections)
        .mapToObj(i -> x.slice(axis, cuts[i], cuts[i + 1] - cuts[i]))
        .toList();
  }

  public static Value flip(Value x, int[] axes) {
    Slice[] box = Slice.all(x.shape());
    for (int axis : Axes.namedOrAll(axes, box.length)) {
      box[axis] = Slice.resolve(-1, Long.MIN_VALUE, -1, x.extent(axis));
    }
    return x.slice(box);
  }

  public static Value roll(Value x, long shift, int axis) {
    long wrapped = x.extent(axis) == 0 ? 0 : Math.floorMod(shift, x.extent(axis));
    return wrapped == 0 ? x : new View.Roll(wrapped, axis).on(x);
  }

  public static Value tile(Value x, long[] counts) {
    Value result = x;
    while (result.ndim() < counts.length) {
      result = result.insertAxis(0);
    }
    for (int back = 1; back <= counts.length; back++) {
      int axis = result.ndim() - back;
      result = repeat(result, axis, axis, counts[counts.length - back]);
    }
    return result;
  }

  /** Repeats along an axis: a new one is broadcast before or after it, and the two are merged. */
  public static Value repeat(Value x, int axis, int newAxis, long count) {
    Positions.requireCount(count);
    if (count == 1) {
      return x;
    }
    long[] shape = x.shape();
    long[] merged = Axes.splice(shape, axis, axis + 1, Axes.size(shape[axis], count));
    return x.insertAxis(newAxis)
        .broadcastTo(Axes.splice(shape, newAxis, newAxis, count))
        .reshape(merged);
  }

  public static Value diagonal(Value x, long offset, int axis1, int axis2) {
    int[] axes = Axes.distinct(new int[] {axis1, axis2}, x.ndim());
    return new View.Diagonal(
            Math.clamp(offset, -x.extent(axes[0]), x.extent(axes[1])), axes[0], axes[1])
        .on(x);
  }

  public static Value triangle(Value x, boolean lower, long offset) {
    if (x.ndim() < 2) {
      throw new IllegalArgumentException(
          (lower ? "tril" : "triu") + " needs two axes, not shape " + Axes.format(x.shape()));
    }
    return new View.Triangle(lower, Math.clamp(offset, -x.extent(-2), x.extent(-1))).on(x);
  }
}
