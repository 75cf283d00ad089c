package dev.tartan.internal.exec.tiled.blocks;

import dev.tartan.internal.exec.tiled.Retiling;
import dev.tartan.internal.exec.tiled.TiledShard;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.internal.tiles.Reshaped;
import dev.tartan.layout.internal.tiles.Tiling;
import java.util.stream.IntStream;

/** Joins and splits axes. If the tiles already line up, the result shares their memory. */
public final class TiledReshape {
  private TiledReshape() {}

  /** Collective. */
  public static Value of(TiledShard x, long[] shape) {
    if (shape.length == 0) {
      return x.toDense().reshape(shape);
    }
    TiledShard result = x;
    for (long[] step : Reshaped.route(x.shape(), shape)) {
      result = apply(Reshaped.of(result.structure(), step), result);
    }
    return result;
  }

  private static TiledShard apply(Reshaped plan, TiledShard x) {
    int ranks = x.world().size();
    Tiling before =
        plan.before().storesLike(x.structure())
            ? x.tiling().with(plan.before())
            : Tiling.balanced(plan.before(), ranks);
    int[] owners = IntStream.range(0, plan.after().count()).map(before::owner).toArray();
    return new TiledShard(
        x.world(), new Tiling(plan.after(), ranks, owners), Retiling.to(x, before).flat());
  }
}
