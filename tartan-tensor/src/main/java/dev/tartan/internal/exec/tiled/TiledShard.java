package dev.tartan.internal.exec.tiled;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.copy.Reflections;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Storage;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.layout.internal.tiles.Mirror;
import dev.tartan.layout.internal.tiles.Structure;
import dev.tartan.layout.internal.tiles.Tiling;
import dev.tartan.plan.internal.BoundedCache;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * A tiled tensor as one rank holds it: its own tiles end to end, each in row-major order. The
 * mirrors of a real tensor never conjugate, and a tile that is its own image is exactly so.
 */
public final class TiledShard implements Shard, Tiles {
  private static final BoundedCache<Turn, Tiling> TRANSPOSED = new BoundedCache<>(256);

  private record Turn(Tiling tiling, Mirror change) {}

  private final RankWorld world;
  private final Tiling tiling;
  private final Strided flat;
  private final Distribution distribution;

  public TiledShard(RankWorld world, Tiling tiling, Strided flat) {
    assert flat.ndim() == 1 && flat.isContiguous() && flat.size() == tiling.held(world.rank());
    this.world = world;
    this.tiling = tiling;
    this.flat = flat;
    this.distribution = Distributions.automatic(world.size(), tiling.structure().shape());
  }

  /** Returns a shard whose tiles the caller must write before anyone else sees it. */
  public static TiledShard empty(RankWorld world, Tiling tiling, DType dtype) {
    return new TiledShard(
        world,
        tiling,
        world.allocate((double) tiling.mostHeld(), dtype, tiling.held(world.rank())));
  }

  public static TiledShard zeros(RankWorld world, Tiling tiling, DType dtype) {
    world.expect((double) tiling.mostHeld() * dtype.byteSize());
    return new TiledShard(world, tiling, Strided.zeros(dtype, tiling.held(world.rank())));
  }

  public static boolean isAmong(List<? extends Value> operands) {
    for (Value operand : operands) {
      if (operand.isTiled()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public Tiling tiling() {
    return tiling;
  }

  public Structure structure() {
    return tiling.structure();
  }

  public Strided flat() {
    return flat;
  }

  public int[] ownTiles() {
    return tiling.tilesOf(world.rank());
  }

  @Override
  public Strided tile(int tile) {
    assert tiling.owner(tile) == world.rank();
    return TileCopy.window(flat, tiling.offset(tile), structure().shape(tile));
  }

  /** Returns the same entries under a structure that stores the same tiles. */
  public TiledShard with(Structure other) {
    return new TiledShard(world, tiling.with(other), flat);
  }

  /** Runs work for each of this rank's tiles, on its threads. */
  public void forEachOwnTile(IntConsumer work) {
    int[] own = ownTiles();
    TileCopy.inParallel(own.length, flat.size(), i -> work.accept(own[i]));
  }

  /** Overwrites the entries that others in their tile decide, and returns this. */
  public TiledShard imposeSymmetry() {
    if (!structure().symmetry().isTrivial()) {
      forEachOwnTile(
          tile -> {
            List<Mirror> group = structure().stabilizer(tile);
            if (group.size() > 1) {
              Reflections.impose(
                  tile(tile),
                  group.stream()
                      .map(m -> new Reflections.Reflection(m.order(), m.negates(), m.conjugates()))
                      .toList());
            }
          });
    }
    return this;
  }

  /** Returns the tensor whose axis i is this one's {@code order[i]}. Not collective. */
  public TiledShard transposed(int... order) {
    Mirror change = new Mirror(order, false, false);
    if (!change.movesAxes()) {
      return new TiledShard(world, tiling, flat);
    }
    Tiling turned = TRANSPOSED.get(new Turn(tiling, change), _ -> tiling.transposed(order));
    TiledShard result = new TiledShard(world, turned, Strided.empty(dtype(), flat.size()));
    Mirror back = change.inverse();
    result.forEachOwnTile(
        tile -> {
          Structure.Image image =
              requireNonNull(structure().locate(back.image(result.structure().coordinates(tile))));
          Mirror mirror = image.mirror().then(change);
          TileCopy.copy(tile(image.tile()).transpose(mirror.order()), mirror, result.tile(tile));
        });
    return result;
  }

  @Override
  public RankWorld world() {
    return world;
  }

  @Override
  public DType dtype() {
    return flat.dtype();
  }

  /** Returns where {@code toDense} puts the entries. */
  @Override
  public Distribution distribution() {
    return distribution;
  }

  @Override
  public Storage storage() {
    return Storage.TILED;
  }

  @Override
  public Scalar fill() {
    return Scalar.zero(dtype());
  }

  @Override
  public List<Strided> arrays() {
    return List.of(flat);
  }

  @Override
  public double weight() {
    return (double) tiling.mostHeld() * dtype().byteSize();
  }

  @Override
  public Strided scalar() {
    throw Require.notDense(this, "reading a number");
  }

  @Override
  public TiledShard relabelled(RankWorld host, Distribution layout) {
    if (host.size() > 1 || world.size() > 1) {
      throw Require.notDense(this, "moving to another world");
    }
    return new TiledShard(host, tiling, flat);
  }

  @Override
  public String toString() {
    return "Tensor(" + dtype() + ", " + Axes.format(shape()) + ", " + structure() + ")";
  }
}
