package dev.tartan.internal.trace.gradient;

import dev.tartan.array.internal.Strides;
import dev.tartan.internal.composite.Factory;
import dev.tartan.internal.composite.Takes;
import dev.tartan.internal.composite.TiledFactory;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.internal.tiles.EntryPlaces;
import dev.tartan.layout.internal.tiles.Mirror;
import dev.tartan.layout.internal.tiles.Structure;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The slopes of the operations that make tiled tensors. */
final class TiledSlopes {
  private TiledSlopes() {}

  static Value of(Opaque opaque, Value g) {
    Value projected = TiledFactory.projectLike(opaque, g);
    return opaque.name().equals("Tiled.fromUnique")
        ? ofUnique((Structure) opaque.settings().getFirst(), projected)
        : projected;
  }

  /** A unique entry gets the slopes of all its images: their average times their number. */
  private static Value ofUnique(Structure structure, Value averages) {
    Strides layout = Strides.rowMajor(structure.shape());
    LongStream.Builder places = LongStream.builder();
    LongStream.Builder counts = LongStream.builder();
    List<Mirror> mirrors = structure.symmetry().mirrors();
    new EntryPlaces(structure)
        .forEachUnique(
            (index, _) -> {
              places.add(layout.positionOf(index));
              counts.add(
                  mirrors.size() / mirrors.stream().filter(mirror -> keeps(mirror, index)).count());
            });
    Value entries = Takes.take(averages.toDense().reshape(-1), vector(averages, places), 0);
    return entries.mul(vector(averages, counts));
  }

  private static boolean keeps(Mirror mirror, long[] index) {
    return IntStream.range(0, index.length)
        .allMatch(axis -> index[axis] == index[mirror.source(axis)]);
  }

  private static Value vector(Value beside, LongStream.Builder numbers) {
    long[] values = numbers.build().toArray();
    return Factory.replicated(beside.world()).of(values, values.length);
  }
}
