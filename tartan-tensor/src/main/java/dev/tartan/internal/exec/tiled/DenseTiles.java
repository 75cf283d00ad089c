package dev.tartan.internal.exec.tiled;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.Placement;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.layout.internal.tiles.Segments;
import dev.tartan.layout.internal.tiles.Structure;
import dev.tartan.layout.internal.tiles.Symmetry;
import dev.tartan.layout.internal.tiles.Tiling;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A dense tensor, seen as one whose tiles are its shards. */
record DenseTiles(DenseShard shard, Tiling tiling) implements Tiles {
  static DenseTiles of(DenseShard shard) {
    return within(shard, shard.shape(), Slice.all(shard.shape()));
  }

  /** Sees the tensor as some ascending slices of a larger one, which has no other tiles. */
  static DenseTiles within(DenseShard shard, long[] shape, Slice[] box) {
    Distribution where = shard.distribution();
    List<Segments> axes =
        IntStream.range(0, shape.length)
            .mapToObj(a -> segments(where.placement(a), shape[a], box[a]))
            .toList();
    int ranks = shard.world().size();
    Map<Integer, int[]> held = new LinkedHashMap<>();
    for (int rank = 0; rank < ranks; rank++) {
      if (Distributions.isPrimary(where, rank) && Axes.size(where.localShape(rank)) > 0) {
        List<IndexRuns> indices = Distributions.indices(where, rank);
        int[] at = new int[shape.length];
        Arrays.setAll(
            at,
            a -> axes.get(a).segmentOf(box[a].start() + box[a].step() * indices.get(a).first()));
        held.put(rank, at);
      }
    }
    Structure structure = Structure.of(axes, Symmetry.none(shape.length), null, held.values());
    int[] owners = new int[held.size()];
    held.forEach((rank, at) -> owners[structure.indexOf(at)] = rank);
    return new DenseTiles(shard, new Tiling(structure, ranks, owners));
  }

  private static Segments segments(Placement placement, long extent, Slice slice) {
    Segments.Builder builder = new Segments.Builder();
    long end = 0;
    for (long index = 0, length; index < slice.count(); index += length) {
      int part = placement.partOfIndex(index);
      IndexRuns runs = placement.indices(part);
      length =
          slice.step() > 1
              ? 1
              : runs.isContiguous()
                  ? runs.size()
                  : Math.min(placement.blockSize(), slice.count() - index);
      long start = slice.start() + index * slice.step();
      builder.add(start - end, -1);
      builder.add(length, part);
      end = start + length;
    }
    builder.add(extent - end, -1);
    return builder.build();
  }

  @Override
  public RankWorld world() {
    return shard.world();
  }

  @Override
  public DType dtype() {
    return shard.dtype();
  }

  @Override
  public Strided tile(int tile) {
    return shard.array();
  }

  @Override
  public int holder(int tile, int reader) {
    int owner = tiling.owner(tile);
    for (Placement placement : shard.distribution().placements()) {
      if (placement.partOfRank(reader) != placement.partOfRank(owner)) {
        return owner;
      }
    }
    return reader;
  }
}
