package dev.tartan.internal.exec.tiled;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.layout.internal.tiles.Mirror;
import dev.tartan.layout.internal.tiles.Structure;
import dev.tartan.layout.internal.tiles.TileGrid;
import dev.tartan.layout.internal.tiles.Tiling;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Fills a tiled tensor from functions of the index. */
public final class Tabulating {
  private Tabulating() {}

  /**
   * The functions give the real part, and the imaginary one if there are two. They are asked only
   * for the greatest index among an entry's images. Collective.
   */
  public static TiledShard of(
      RankWorld world, Structure structure, List<ToDoubleFunction<long[]>> parts) {
    DType dtype = parts.size() == 1 ? DType.FLOAT64 : DType.COMPLEX128;
    TiledShard result = TiledShard.empty(world, Tiling.balanced(structure, world.size()), dtype);
    world.fallible(
        () -> result.forEachOwnTile(tile -> MemoryScope.asUser(() -> fill(result, tile, parts))));
    return result.imposeSymmetry();
  }

  private static Strided fill(TiledShard result, int tile, List<ToDoubleFunction<long[]>> parts) {
    Structure structure = result.structure();
    int[] at = structure.coordinates(tile);
    long[][] indices = new long[at.length][];
    Arrays.setAll(indices, axis -> structure.axes().get(axis).indices(at[axis]).toArray());
    long[] index = new long[at.length];
    long[] lent = new long[at.length];
    Strided values = result.tile(tile);
    long[] address = {values.address()};
    TileGrid.forEach(
        Arrays.stream(indices).mapToInt(each -> each.length).toArray(),
        within -> {
          for (int axis = 0; axis < index.length; axis++) {
            index[axis] = indices[axis][within[axis]];
          }
          Mirror mirror = structure.symmetry().toGreatest(index);
          for (int part = 0; part < parts.size(); part++) {
            for (int axis = 0; axis < index.length; axis++) {
              lent[axis] = index[mirror.source(axis)];
            }
            double value = parts.get(part).applyAsDouble(lent);
            boolean flips = mirror.negates() != (part == 1 && mirror.conjugates());
            Raw.setDouble(address[0], flips ? -value : value);
            address[0] += Double.BYTES;
          }
        });
    return values;
  }
}
