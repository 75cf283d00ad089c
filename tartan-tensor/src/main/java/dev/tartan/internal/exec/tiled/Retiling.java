package dev.tartan.internal.exec.tiled;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.shape.Slicing;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.layout.internal.tiles.Mirror;
import dev.tartan.layout.internal.tiles.Positions;
import dev.tartan.layout.internal.tiles.Segments;
import dev.tartan.layout.internal.tiles.Structure;
import dev.tartan.layout.internal.tiles.Tiling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Copies a tensor's entries into other tiles: cut otherwise, mirrored otherwise, or held elsewhere.
 */
public final class Retiling {
  private final Tiles source;
  private final Tiles target;
  private final Shipment shipment;
  private final List<Runnable> local = new ArrayList<>();

  private Retiling(Tiles source, Tiles target) {
    this.source = source;
    this.target = target;
    this.shipment = new Shipment(source.world());
  }

  /** Returns the entries of a dense or tiled tensor that a tiling stores, unchecked. Collective. */
  public static TiledShard to(Value x, Tiling tiling) {
    if (x instanceof TiledShard tiled && tiled.tiling().equals(tiling)) {
      return tiled;
    }
    if (x instanceof TiledShard tiled && tiled.tiling().storesLike(tiling)) {
      return new TiledShard(tiled.world(), tiling, tiled.flat());
    }
    return copied(x, tiling);
  }

  /** As {@link #to}, in new memory. */
  public static TiledShard copied(Value x, Tiling tiling) {
    Tiles source = x instanceof TiledShard tiled ? tiled : DenseTiles.of(DenseShard.of(x));
    TiledShard result =
        source.tiling().structure().isFull()
            ? TiledShard.empty(source.world(), tiling, x.dtype())
            : TiledShard.zeros(source.world(), tiling, x.dtype());
    new Retiling(source, result).run();
    return result;
  }

  /** Collective. */
  public static DenseShard toDense(TiledShard x) {
    return section(x, Slice.all(x.shape()));
  }

  /** Returns some slices as a dense tensor. Only they are fetched. Collective. */
  public static DenseShard section(TiledShard x, Slice[] box) {
    Slice[] ascending = box.clone();
    Slice[] turned = new Slice[box.length];
    for (int axis = 0; axis < box.length; axis++) {
      Slice slice = box[axis];
      boolean descends = slice.step() < 0 && slice.count() > 0;
      long last = slice.count() - 1;
      ascending[axis] =
          descends
              ? new Slice(slice.start() + last * slice.step(), -slice.step(), slice.count())
              : slice;
      turned[axis] = descends ? new Slice(last, -1, slice.count()) : new Slice(0, 1, slice.count());
    }
    Distribution where =
        Distributions.automatic(
            x.world().size(), Arrays.stream(box).mapToLong(Slice::count).toArray());
    DenseShard dense =
        x.structure().isFull()
            ? DenseShard.empty(x.world(), where, x.dtype())
            : DenseShard.filled(x.world(), where, x.fill());
    if (where.ndim() > 0) {
      new Retiling(x, DenseTiles.within(dense, x.shape(), ascending)).run();
      return Arrays.equals(ascending, box) ? dense : Slicing.of(dense, turned);
    }
    // A number is needed on every rank.
    int[] all = IntStream.range(0, x.structure().count()).toArray();
    int[][] wanted = Collections.nCopies(x.world().size(), all).toArray(int[][]::new);
    TileSet tiles = TileSet.fetched(x, wanted);
    return all.length == 0 ? dense : dense.withArray(tiles.tile(0));
  }

  private void run() {
    Structure from = source.tiling().structure();
    Structure to = target.tiling().structure();
    List<List<List<Segments.Shared>>> shared =
        IntStream.range(0, to.ndim())
            .mapToObj(a -> to.axes().get(a).sharedWith(from.axes().get(a)))
            .toList();
    for (int tile = 0; tile < to.count(); tile++) {
      int written = tile;
      Structure.forEachShared(shared, to.coordinates(tile), part -> book(part, written));
    }
    TileCopy.inParallel(
        local.size(), target.tiling().held(target.world().rank()), i -> local.get(i).run());
    try (MemoryScope _ = MemoryScope.open()) {
      shipment.run(source.dtype(), false);
    }
  }

  private void book(List<Segments.Shared> part, int tile) {
    int[] at = new int[part.size()];
    Positions[] from = new Positions[at.length];
    Positions[] to = new Positions[at.length];
    for (int axis = 0; axis < at.length; axis++) {
      at[axis] = part.get(axis).other();
      from[axis] = part.get(axis).there();
      to[axis] = part.get(axis).here();
    }
    Structure.Image image = source.tiling().structure().locate(at);
    if (image == null) {
      return;
    }
    int receiver = target.tiling().owner(tile);
    int sender = source.holder(image.tile(), receiver);
    if (sender != receiver) {
      shipment.book(
          sender,
          receiver,
          TileCopy.counts(from),
          out -> read(image, from, out, TileCopy.all(out)),
          in -> TileCopy.copy(in, TileCopy.all(in), target.tile(tile), to));
    } else if (sender == source.world().rank()) {
      local.add(() -> read(image, from, target.tile(tile), to));
    }
  }

  private void read(Structure.Image image, Positions[] from, Strided out, Positions[] to) {
    Mirror mirror = image.mirror();
    TileCopy.copy(source.tile(image.tile()).transpose(mirror.order()), from, mirror, out, to);
  }
}
