package dev.tartan.internal.composite;

import static dev.tartan.array.DType.INT64;

import dev.tartan.array.internal.Axes;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.index.Positions;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.Gather;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.TensorType;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Worlds;
import java.util.List;
import java.util.stream.IntStream;

/** Reads at positions that a user lists. */
public final class Takes {
  private Takes() {}

  /**
   * Returns positions on an axis as INT64, counted from its start, or refuses them on all ranks.
   */
  static Value checked(Value indices, long extent, int axis) {
    return Opaque.one(
        "positions",
        List.of(extent, axis),
        TensorType.dense(INT64, indices.shape()),
        in -> Positions.checked(DenseShard.of(in.getFirst()), extent, axis),
        indices.toDense());
  }

  public static Value take(Value x, Value indices, int axis) {
    List<Value> both = Worlds.common(List.of(x, indices));
    Require.integers(indices, "take's indices");
    int along = Axes.normalize(axis, x.ndim());
    return Interpreters.steps(
        both.getFirst(),
        () ->
            new Gather(along, false)
                .on(both.getFirst(), checked(both.getLast(), x.extent(along), along)));
  }

  public static Value alongAxis(Value x, Value indices, int axis) {
    List<Value> both = Require.allDense("takeAlongAxis", x, indices);
    requireLanes(x, indices, axis);
    return Interpreters.steps(
        both.getFirst(),
        () ->
            new Gather(axis, true)
                .on(both.getFirst(), checked(both.getLast(), x.extent(axis), axis)));
  }

  /** Returns the advanced index that pairs each listed position with its lane. */
  public static List<Item> laneIndex(Value x, Value indices, int axis) {
    requireLanes(x, indices, axis);
    return IntStream.range(0, x.ndim())
        .mapToObj(a -> Item.of(a == axis ? indices : Create.lanes(x, a)))
        .toList();
  }

  private static void requireLanes(Value x, Value indices, int axis) {
    Require.integers(indices, "the indices");
    if (indices.ndim() != x.ndim()) {
      throw new IllegalArgumentException(
          "indices of shape %s need as many axes as the tensor's shape %s"
              .formatted(Axes.format(indices.shape()), Axes.format(x.shape())));
    }
    long[] _ = new Gather(axis, true).shape(x.shape(), indices.shape());
  }

  /** Repeats each index of an axis as often as its count says. */
  public static Value repeat(Value x, Value counts, int axis) {
    List<Value> both = Worlds.common(List.of(x, counts));
    Require.integers(counts, "repeat's counts");
    long extent = x.extent(axis);
    if (counts.ndim() > 1 || (counts.size() != 1 && counts.size() != extent)) {
      throw new IllegalArgumentException(
          "counts of shape %s do not fit an axis of size %d"
              .formatted(Axes.format(counts.shape()), extent));
    }
    return Interpreters.steps(
        both.getFirst(),
        () -> {
          Value each = both.getLast().toDense().broadcastTo(extent);
          Value positions =
              Opaque.one(
                  "repeat by counts",
                  List.of(),
                  null,
                  in -> Positions.repeated(DenseShard.of(in.getFirst())),
                  each);
          return new Gather(axis, false).on(both.getFirst(), positions);
        });
  }
}
