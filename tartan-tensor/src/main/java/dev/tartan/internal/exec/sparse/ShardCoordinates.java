package dev.tartan.internal.exec.sparse;

import dev.tartan.array.internal.sparse.Chunks;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.Placement;
import java.util.stream.IntStream;

/** Translates between a tensor's coordinates and those of one rank's shard. Order is kept. */
public final class ShardCoordinates {
  private ShardCoordinates() {}

  /** The tensor's coordinates for a shard's. */
  public static Tuples toGlobal(Tuples local, Distribution distribution, int rank) {
    Tuples global = local;
    for (int axis : cutAxes(distribution)) {
      IndexRuns held = distribution.indices(rank, axis);
      long extent = distribution.extent(axis);
      global =
          startsTheAxis(held)
              ? global.withAxis(axis, extent, global.axis(axis))
              : global.mapAxis(axis, extent, held::global);
    }
    return global;
  }

  /** A shard's coordinates for the tensor's, all of which the rank must hold. */
  static Tuples toLocal(Tuples global, Distribution distribution, int rank) {
    Tuples local = global;
    for (int axis : cutAxes(distribution)) {
      IndexRuns held = distribution.indices(rank, axis);
      local =
          startsTheAxis(held)
              ? local.withAxis(axis, held.size(), local.axis(axis))
              : local.mapAxis(axis, held.size(), held::countBelow);
    }
    return local;
  }

  /** Those of some entries, in the tensor's coordinates, that a rank holds. */
  static EntryList heldBy(EntryList global, Distribution distribution, int rank) {
    EntryList held = global;
    for (int axis : cutAxes(distribution)) {
      held = held.where(axis, distribution.indices(rank, axis)::contains);
    }
    return held;
  }

  /** For each tuple, the lowest rank that holds it. */
  static Indices owners(Tuples global, Distribution distribution) {
    Indices owners = Indices.zeros(global.count(), distribution.mesh().size());
    for (int axis : cutAxes(distribution)) {
      Placement placement = distribution.placement(axis);
      int[] offsets =
          IntStream.range(0, placement.parts()).map(p -> placement.rankOfPart(p, 0)).toArray();
      Indices coordinates = global.axis(axis);
      Chunks.each(
          global.count(),
          (from, to) -> {
            for (long i = from; i < to; i++) {
              owners.set(i, owners.get(i) + offsets[placement.partOfIndex(coordinates.get(i))]);
            }
          });
    }
    return owners;
  }

  /** The axes of which some rank lacks indices. */
  static int[] cutAxes(Distribution distribution) {
    return IntStream.range(0, distribution.ndim())
        .filter(axis -> distribution.placement(axis).parts() > 1)
        .toArray();
  }

  private static boolean startsTheAxis(IndexRuns held) {
    return held.first() == 0 && held.isContiguous();
  }
}
