package dev.tartan.internal.exec.tiled;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.copy.IndexedCopy;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.reduce.Peers;
import dev.tartan.array.internal.reduce.Reducer;
import dev.tartan.array.internal.reduce.ReproducibleSum;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.common.Folding;
import dev.tartan.internal.exec.common.Lanes;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.RankPeers;
import dev.tartan.internal.exec.dense.rules.DenseLanes;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.internal.op.Expr;
import dev.tartan.internal.op.Fold;
import dev.tartan.internal.op.Formulas;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.View;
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
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The operands of a fold, of which some are tiled. Each stored tile is folded where it lies, and
 * counts for all its images. The result is dense, and whole on every rank.
 */
public final class TiledLanes implements Lanes {
  private final Fold fold;
  private final List<Value> operands;
  private final RankWorld world;
  private final int[] axes;
  private final long[] laneShape;

  private TiledLanes(Fold fold, List<Value> operands) {
    this.fold = fold;
    this.operands = operands;
    this.world = (RankWorld) operands.getFirst().world();
    this.axes = Lists.ints(fold.axes());
    this.laneShape = operands.stream().map(Value::shape).reduce(Axes::broadcast).orElseThrow();
    fold.axes().forEach(axis -> laneShape[axis] = 1);
  }

  public static Shard run(Fold fold, List<Value> given) {
    List<Value> operands = TiledMap.admitted(fold.name(), given);
    return Folding.run(
        fold,
        TiledShard.isAmong(operands)
            ? new TiledLanes(fold, operands)
            : new DenseLanes(fold, operands));
  }

  @Override
  public Strided fold(Op combiner, Expr term) {
    Tiling tiling = TiledMap.tiling(term, operands, true);
    Strided[] inputs = TiledMap.aligned(operands, tiling);
    boolean reproducible = ReproducibleSum.isEnabled() && combiner == Op.ADD;
    world.expectThroughout(
        (double) Math.max(tiling.mostHeld(), Axes.size(laneShape)) * term.dtype().byteSize());
    if (axes.length == laneShape.length
        && tiling.structure().symmetry().isTrivial()
        && !reproducible) {
      Strided own = over(new int[] {0}, combiner, term, inputs, tiling.held(world.rank()));
      Strided all = combined(combiner, own).reshape(laneShape);
      return tiling.structure().isFull()
          ? all
          : Ufunc.apply(combiner, all, Scalar.zero(term.dtype()).toArray());
    }
    TiledShard terms = TiledShard.empty(world, tiling, term.dtype());
    Ufunc.evaluateInto(terms.flat(), Formulas.bind(term, inputs));
    return axes.length == laneShape.length || reproducible
        ? inFixedOrder(combiner, terms)
        : byRank(combiner, terms);
  }

  /** Each rank combines its own tiles' results, and then the ranks do theirs. */
  private Strided byRank(Op combiner, TiledShard terms) {
    Strided lanes = identities(combiner, terms.dtype());
    Structure structure = terms.structure();
    for (int tile : terms.ownTiles()) {
      for (Mirror mirror : structure.images(tile)) {
        try (MemoryScope _ = MemoryScope.open()) {
          Strided part = ofTile(combiner, terms.tile(tile).transpose(mirror.order()));
          merge(combiner, part, structure, mirror.image(structure.coordinates(tile)), lanes);
        }
      }
    }
    return withZeros(combiner, structure, combined(combiner, lanes));
  }

  /** Every rank gets every tile's result, so that the order of combining is the tiles' own. */
  private Strided inFixedOrder(Op combiner, TiledShard terms) {
    Structure structure = terms.structure();
    boolean whole = axes.length == laneShape.length;
    List<Structure.Image> images = new ArrayList<>();
    for (int tile = 0; tile < structure.count(); tile++) {
      for (Mirror mirror : whole ? structure.images(tile).subList(0, 1) : structure.images(tile)) {
        images.add(new Structure.Image(tile, mirror));
      }
    }
    long[] starts =
        Splits.boundaries(
            images.stream().mapToLong(each -> Axes.size(partShape(structure, each))).toArray());
    Strided own =
        world.allocate((double) starts[images.size()], terms.dtype(), starts[images.size()]);
    own.fill(0);
    TileCopy.inParallel(
        images.size(),
        terms.flat().size(),
        i -> {
          Structure.Image image = images.get(i);
          if (terms.tiling().owner(image.tile()) == world.rank()) {
            try (MemoryScope _ = MemoryScope.open()) {
              Strided part =
                  ofTile(combiner, terms.tile(image.tile()).transpose(image.mirror().order()));
              TileCopy.window(own, starts[i], part.shape()).copyFrom(part);
            }
          }
        });
    // All ranks but one add zero, which is exact.
    Strided parts = combined(terms.dtype() == DType.BOOL ? Op.LOGICAL_OR : Op.ADD, own);
    return withZeros(
        combiner,
        structure,
        whole ? total(combiner, structure, parts) : merged(combiner, structure, images, parts));
  }

  private Strided total(Op combiner, Structure structure, Strided byTile) {
    long[] counted =
        IntStream.range(0, structure.count())
            .boxed()
            .flatMapToLong(tile -> structure.images(tile).stream().mapToLong(_ -> tile))
            .toArray();
    Strided all = Strided.empty(byTile.dtype(), counted.length);
    IndexedCopy.copy(
        byTile,
        new long[][] {counted},
        all,
        new long[][] {LongStream.range(0, counted.length).toArray()});
    return over(
            new int[] {0},
            combiner,
            new Expr.Input(0, all.dtype()),
            new Strided[] {all},
            all.size())
        .reshape(laneShape);
  }

  private Strided merged(
      Op combiner, Structure structure, List<Structure.Image> images, Strided parts) {
    Strided lanes = identities(combiner, parts.dtype());
    long start = 0;
    for (Structure.Image image : images) {
      Strided part = TileCopy.window(parts, start, partShape(structure, image));
      merge(
          combiner,
          part,
          structure,
          image.mirror().image(structure.coordinates(image.tile())),
          lanes);
      start += part.size();
    }
    return lanes;
  }

  private long[] partShape(Structure structure, Structure.Image image) {
    return TileCopy.counts(
        lanesOf(structure, image.mirror().image(structure.coordinates(image.tile()))));
  }

  /** Combines a zero into each lane that crosses a tile that is left out. */
  private Strided withZeros(Op combiner, Structure structure, Strided lanes) {
    if (combiner == Op.ADD || structure.isFull()) {
      return lanes;
    }
    List<Segments> kept = new ArrayList<>(structure.axes());
    fold.axes().forEach(axis -> kept.set(axis, Segments.ofSizes(1)));
    TileGrid grid = new TileGrid(kept);
    Map<Long, Long> crossed = new HashMap<>();
    for (int[] at : structure.nonZeroTiles()) {
      fold.axes().forEach(axis -> at[axis] = 0);
      crossed.merge(grid.key(at), 1L, Long::sum);
    }
    Strided zero = Scalar.zero(lanes.dtype()).toArray();
    grid.forEach(
        at -> {
          if (crossed.getOrDefault(grid.key(at), 0L) < structure.grid().count() / grid.count()) {
            merge(combiner, zero, structure, at, lanes);
          }
        });
    return lanes;
  }

  private void merge(Op combiner, Strided part, Structure structure, int[] at, Strided lanes) {
    try (MemoryScope _ = MemoryScope.open()) {
      Positions[] places = lanesOf(structure, at);
      Strided old = Strided.empty(lanes.dtype(), TileCopy.counts(places));
      TileCopy.copy(lanes, places, old, TileCopy.all(old));
      Ufunc.applyInto(old, combiner, old, part);
      TileCopy.copy(old, TileCopy.all(old), lanes, places);
    }
  }

  private Positions[] lanesOf(Structure structure, int[] at) {
    Positions[] places = new Positions[at.length];
    Arrays.setAll(
        places,
        a ->
            fold.axes().contains(a)
                ? Positions.range(0, 1)
                : structure.axes().get(a).indices(at[a]));
    return places;
  }

  private Strided ofTile(Op combiner, Strided tile) {
    return over(
        axes, combiner, new Expr.Input(0, tile.dtype()), new Strided[] {tile}, tile.shape());
  }

  private static Strided over(int[] axes, Op combiner, Expr term, Strided[] inputs, long... shape) {
    return new Reducer(axes, Peers.none(shape))
        .fold(combiner, Formulas.bind(term, inputs), term.dtype());
  }

  /** Folding nothing gives the identity. */
  private Strided identities(Op combiner, DType dtype) {
    Strided[] nothing = {Strided.empty(dtype, 0)};
    return over(new int[] {0}, combiner, new Expr.Input(0, dtype), nothing, 0)
        .broadcastTo(laneShape)
        .copy();
  }

  private Strided combined(Op combiner, Strided own) {
    return new RankPeers(world, Distribution.split(world.size(), 0, world.size()), new int[] {0})
        .combine(combiner, own);
  }

  @Override
  public Strided first(Expr truth) {
    throw Require.notDense(
        operands.stream().filter(Value::isTiled).findFirst().orElseThrow(), fold.name());
  }

  @Override
  public Strided[] statistics() {
    return operands.stream()
        .map(
            x -> isStatistic(x) ? Splits.whole(DenseShard.of(x)) : Scalar.zero(x.dtype()).toArray())
        .toArray(Strided[]::new);
  }

  private boolean isStatistic(Value x) {
    return !x.isTiled() && Arrays.equals(Axes.broadcast(x.shape(), laneShape), laneShape);
  }

  @Override
  public boolean any(Strided byLane, Predicate<Strided> test) {
    return test.test(byLane);
  }

  @Override
  public boolean anywhere(Strided byLane, Predicate<Strided> test) {
    return test.test(byLane);
  }

  @Override
  public Shard result(Strided byLane) {
    long[] shape =
        fold.keepDims() ? laneShape : new View.DropAxes(fold.axes()).shape(laneShape.clone());
    return DenseShard.replicated(world, byLane.reshape(shape));
  }
}
