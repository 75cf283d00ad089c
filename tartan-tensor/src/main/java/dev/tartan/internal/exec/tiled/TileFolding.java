package dev.tartan.internal.exec.tiled;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.reduce.Peers;
import dev.tartan.array.internal.reduce.Reducer;
import dev.tartan.array.internal.reduce.ReproducibleSum;
import dev.tartan.array.internal.sparse.AxisLists;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.RankPeers;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Formulas;
import dev.tartan.internal.op.Lists;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.tiles.Mirror;
import dev.tartan.layout.internal.tiles.Positions;
import dev.tartan.layout.internal.tiles.Segments;
import dev.tartan.layout.internal.tiles.Structure;
import dev.tartan.layout.internal.tiles.TileGrid;
import dev.tartan.layout.internal.tiles.Tiling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Combines a term's values along axes, for operands in one tiling whose images leave the term
 * unchanged. Collective. The result has one element for each lane, and is the same on every rank.
 */
final class TileFolding {
  private static final int[] ONLY_AXIS = {0};

  private final RankWorld world;
  private final Tiling tiling;
  private final Structure structure;
  private final Strided[] inputs;
  private final Expr term;
  private final Op combiner;
  private final List<Integer> axes;
  private final long[] laneShape;

  /** The inputs are as {@link TiledMap#aligned} gives them. */
  TileFolding(
      RankWorld world,
      Tiling tiling,
      Strided[] inputs,
      Expr term,
      Op combiner,
      List<Integer> axes) {
    this.world = world;
    this.tiling = tiling;
    this.structure = tiling.structure();
    this.inputs = inputs;
    this.term = term;
    this.combiner = combiner;
    this.axes = axes;
    this.laneShape = structure.shape();
    axes.forEach(axis -> laneShape[axis] = 1);
  }

  Strided run() {
    boolean fixedOrder = ReproducibleSum.isEnabled() && combiner == Op.ADD;
    if (axes.size() < laneShape.length) {
      return withZeros(fixedOrder ? lanesInFixedOrder() : lanesByRank());
    }
    Strided total =
        fixedOrder || !structure.symmetry().isTrivial()
            ? totalByTile()
            : combined(combiner, over(ONLY_AXIS, Formulas.bind(term, inputs)));
    return withZeros(total.reshape(laneShape));
  }

  private Strided totalByTile() {
    List<Structure.Image> stored = new ArrayList<>();
    LongStream.Builder counted = LongStream.builder();
    for (int tile = 0; tile < structure.count(); tile++) {
      List<Mirror> images = structure.images(tile);
      stored.add(new Structure.Image(tile, images.getFirst()));
      images.forEach(_ -> counted.add(stored.size() - 1));
    }
    return over(
        ONLY_AXIS,
        Expression.of(TileCopy.take(everyPart(stored), counted.build().toArray()), term.dtype()));
  }

  /** Each rank combines its own tiles' parts, and then the ranks do theirs. */
  private Strided lanesByRank() {
    Strided lanes = identities();
    for (Structure.Image image : images(tiling.tilesOf(world.rank()))) {
      try (MemoryScope _ = MemoryScope.open()) {
        merge(part(image), coordinates(image), lanes);
      }
    }
    return combined(combiner, lanes);
  }

  private Strided lanesInFixedOrder() {
    List<Structure.Image> images = images(AxisLists.range(0, structure.count()));
    Strided parts = everyPart(images);
    Strided lanes = identities();
    long start = 0;
    for (Structure.Image image : images) {
      Strided part = TileCopy.window(parts, start, partShape(image));
      merge(part, coordinates(image), lanes);
      start += part.size();
    }
    return lanes;
  }

  private List<Structure.Image> images(int[] tiles) {
    return Arrays.stream(tiles)
        .boxed()
        .flatMap(
            tile ->
                structure.images(tile).stream().map(mirror -> new Structure.Image(tile, mirror)))
        .toList();
  }

  /** Returns the parts of some tiles end to end, on every rank. */
  private Strided everyPart(List<Structure.Image> images) {
    long[] starts =
        Splits.boundaries(images.stream().mapToLong(each -> Axes.size(partShape(each))).toArray());
    Strided own =
        world.allocate((double) starts[images.size()], term.dtype(), starts[images.size()]);
    own.fill(0);
    TileCopy.inParallel(
        images.size(),
        tiling.held(world.rank()),
        i -> {
          if (tiling.owner(images.get(i).tile()) == world.rank()) {
            try (MemoryScope _ = MemoryScope.open()) {
              Strided part = part(images.get(i));
              TileCopy.window(own, starts[i], part.shape()).copyFrom(part);
            }
          }
        });
    // All ranks but one add zero, which is exact.
    return combined(term.dtype() == DType.BOOL ? Op.LOGICAL_OR : Op.ADD, own);
  }

  /** Folds one tile. */
  private Strided part(Structure.Image image) {
    long[] shape = structure.shape(image.tile());
    Strided[] tiles = inputs.clone();
    for (int i = 0; i < tiles.length; i++) {
      if (tiles[i].ndim() > 0) {
        tiles[i] =
            TileCopy.window(tiles[i], tiling.offset(image.tile()), shape)
                .transpose(image.mirror().order());
      }
    }
    return over(Lists.ints(axes), Formulas.bind(term, tiles));
  }

  /** Combines a zero into each lane that crosses a tile that is left out. */
  private Strided withZeros(Strided lanes) {
    if (combiner == Op.ADD || structure.isFull()) {
      return lanes;
    }
    List<Segments> kept = new ArrayList<>(structure.axes());
    axes.forEach(axis -> kept.set(axis, Segments.ofSizes(1)));
    TileGrid grid = new TileGrid(kept);
    Map<Long, Long> crossed = new HashMap<>();
    for (int[] at : structure.nonZeroTiles()) {
      axes.forEach(axis -> at[axis] = 0);
      crossed.merge(grid.key(at), 1L, Long::sum);
    }
    Strided zero = Scalar.zero(lanes.dtype()).toArray();
    grid.forEach(
        at -> {
          if (crossed.getOrDefault(grid.key(at), 0L) < structure.grid().count() / grid.count()) {
            merge(zero, at, lanes);
          }
        });
    return lanes;
  }

  private void merge(Strided part, int[] at, Strided lanes) {
    try (MemoryScope _ = MemoryScope.open()) {
      Positions[] places = lanesOf(at);
      Strided old = Strided.empty(lanes.dtype(), TileCopy.counts(places));
      TileCopy.copy(lanes, places, old, TileCopy.all(old));
      Ufunc.applyInto(old, combiner, old, part);
      TileCopy.copy(old, TileCopy.all(old), lanes, places);
    }
  }

  private int[] coordinates(Structure.Image image) {
    return image.mirror().image(structure.coordinates(image.tile()));
  }

  private long[] partShape(Structure.Image image) {
    return TileCopy.counts(lanesOf(coordinates(image)));
  }

  private Positions[] lanesOf(int[] at) {
    Positions[] places = new Positions[at.length];
    Arrays.setAll(
        places,
        a -> axes.contains(a) ? Positions.range(0, 1) : structure.axes().get(a).indices(at[a]));
    return places;
  }

  private Strided over(int[] folded, Expression terms) {
    return new Reducer(folded, Peers.none(terms.shape())).fold(combiner, terms, term.dtype());
  }

  /** Folding nothing gives the identity. */
  private Strided identities() {
    return over(ONLY_AXIS, Expression.of(Strided.empty(term.dtype(), 0), term.dtype()))
        .broadcastTo(laneShape)
        .copy();
  }

  private Strided combined(Op op, Strided own) {
    return new RankPeers(world, Distribution.split(world.size(), 0, world.size()), ONLY_AXIS)
        .combine(op, own);
  }
}
