package dev.tartan.internal.exec.dense.index;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.Take;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Temporaries;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.shape.Reshape;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.internal.exec.dense.shape.Stretching;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.Gather;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.stream.IntStream;

/** Indexes each lane along one axis with a list of its own. */
public final class AlongAxis {
  private AlongAxis() {}

  /** Takes checked INT64 positions. */
  public static DenseShard take(DenseShard source, DenseShard positions, int axis) {
    long[] shape = new Gather(axis, true).shape(source.shape(), positions.shape());
    boolean lanesAreHere =
        source.distribution().placement(axis).parts() == 1
            && (!Splits.isLocal(source) || Splits.isLocal(positions))
            && IntStream.range(0, shape.length)
                .allMatch(a -> a == axis || shape[a] == source.extent(a));
    return Temporaries.freed(
        () ->
            lanesAreHere
                ? locally(source, positions, axis, shape)
                : fetched(source, positions, axis));
  }

  private static DenseShard fetched(DenseShard source, DenseShard positions, int axis) {
    Value flat = along(source, positions, axis, 0);
    for (int next = 1; next < source.ndim(); next++) {
      flat = flat.mul(source.extent(next)).add(along(source, positions, axis, next));
    }
    return Taking.of(Reshape.flat(source), DenseShard.of(flat), 0);
  }

  /** Returns each result's index on one axis of the source. */
  private static Value along(DenseShard source, DenseShard positions, int listed, int axis) {
    return axis == listed ? positions : Create.lanes(source, axis);
  }

  private static DenseShard locally(
      DenseShard tensor, DenseShard positions, int axis, long[] shape) {
    RankWorld world = tensor.world();
    Distribution result = Distributions.reblock(tensor.distribution(), axis, shape[axis]);

    Strided beside = Stretching.to(positions, shape).movedTo(result).array();
    Strided shard = Take.alongAxis(tensor.array(), axis, beside);
    return new DenseShard(world, result, shard);
  }
}
