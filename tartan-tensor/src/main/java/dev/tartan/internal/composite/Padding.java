package dev.tartan.internal.composite;

import static dev.tartan.array.DType.INT64;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.index.RunFiller;
import dev.tartan.array.internal.index.Tabulation;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.dense.shape.Joining;
import dev.tartan.internal.op.Gather;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Join;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Pad;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Puts a border round a dense tensor. */
public final class Padding {
  /** Gives the index whose value stands at an index outside an axis of some extent. */
  public interface Source {
    long of(long index, long extent);
  }

  private final Value x;
  private final long[] before;
  private final long[] after;

  public Padding(Value x, long[] before, long[] after) {
    this.x = Require.dense(x, "pad");
    this.before = widths(before);
    this.after = widths(after);
  }

  private long[] widths(long[] given) {
    if ((given.length != 1 && given.length != x.ndim())
        || Arrays.stream(given).anyMatch(w -> w < 0)) {
      throw new IllegalArgumentException(
          "pad needs one width of at least 0, or one for each axis of shape %s, but got %s"
              .formatted(Axes.format(x.shape()), Arrays.toString(given)));
    }
    return IntStream.range(0, x.ndim()).mapToLong(axis -> given[axis % given.length]).toArray();
  }

  private long[] shape() {
    return IntStream.range(0, x.ndim())
        .mapToLong(axis -> Math.addExact(x.extent(axis), Math.addExact(before[axis], after[axis])))
        .toArray();
  }

  public Value with(Scalar border) {
    List<Slice> inside =
        IntStream.range(0, x.ndim())
            .mapToObj(axis -> new Slice(before[axis], 1, x.extent(axis)))
            .toList();
    return new Pad(inside, Lists.of(shape()), border).on(x);
  }

  /** Pads axis by axis, each from all that is there so far, which makes the corners. */
  public Value with(Source source) {
    long[] shape = shape();
    for (int axis = 0; axis < shape.length; axis++) {
      if (x.extent(axis) == 0 && shape[axis] > 0) {
        throw new IllegalArgumentException(
            "the empty axis " + axis + " can be padded only by a value");
      }
    }
    return Interpreters.steps(
        x,
        () -> {
          Value result = x;
          for (int axis = 0; axis < shape.length; axis++) {
            result = shape[axis] == x.extent(axis) ? result : along(result, axis, source);
          }
          return result.redistribute(Joining.grown(x.distribution(), shape));
        });
  }

  private Value along(Value inner, int axis, Source source) {
    long extent = inner.extent(axis);
    List<Value> parts = new ArrayList<>(List.of(inner));
    if (before[axis] > 0) {
      parts.addFirst(border(inner, axis, -before[axis], before[axis], source));
    }
    if (after[axis] > 0) {
      parts.addLast(border(inner, axis, extent, after[axis], source));
    }
    return new Join(axis).on(parts.toArray(Value[]::new));
  }

  private static Value border(Value inner, int axis, long start, long count, Source source) {
    long extent = inner.extent(axis);
    RunFiller indices =
        Tabulation.of(
            new long[] {count},
            (index, address) -> Raw.setLong(address, source.of(index[0] + start, extent)));
    Value positions = Factory.replicated(inner.world()).generate(INT64, indices, count);
    return new Gather(axis, false).on(inner, positions);
  }
}
