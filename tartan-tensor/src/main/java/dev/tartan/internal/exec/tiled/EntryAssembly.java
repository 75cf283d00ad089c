package dev.tartan.internal.exec.tiled;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.copy.IndexedCopy;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.internal.Distributions;
import dev.tartan.layout.internal.tiles.EntryPlaces;
import dev.tartan.layout.internal.tiles.Mirror;
import dev.tartan.layout.internal.tiles.Structure;
import dev.tartan.layout.internal.tiles.Tiling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/**
 * Builds a tiled tensor from single entries, each of which stands for its images too. Collective.
 */
public final class EntryAssembly {
  private final RankWorld world;
  private final Tiling tiling;
  private final List<Entry> entries = new ArrayList<>();

  /** One of this rank's values, and the stored entry that it gives. */
  private record Entry(long value, int owner, long offset, boolean negated, boolean conjugated) {}

  private EntryAssembly(RankWorld world, Structure structure) {
    this.world = world;
    this.tiling = Tiling.balanced(structure, world.size());
  }

  /** The values are those of {@link EntryPlaces#forEachUnique}. */
  public static TiledShard fromUnique(DenseShard packed, Structure structure) {
    DenseShard values = Splits.evenly(packed, 0);
    EntryAssembly assembly = new EntryAssembly(values.world(), structure);
    IndexRuns own = values.distribution().indices(values.world().rank(), 0);
    long[] count = {0};
    new EntryPlaces(structure)
        .forEachUnique(
            (_, place) -> {
              if (own.contains(count[0])) {
                assembly.add(own.countBelow(count[0]), place);
              }
              count[0]++;
            });
    if (count[0] != packed.extent(0)) {
      throw new IllegalArgumentException(
          "the tensor has %d unique entries, but got %d values"
              .formatted(count[0], packed.extent(0)));
    }
    return assembly.build(values.array());
  }

  public static TiledShard fromEntries(SparseShard given, Structure structure) {
    RankWorld world = given.world();
    SparseShard sparse = given.movedTo(Distributions.automatic(world.size(), given.shape()));
    EntryAssembly assembly = new EntryAssembly(world, structure);
    world.fallible(() -> assembly.addAll(sparse));
    return assembly.build(sparse.block().values());
  }

  private void addAll(SparseShard sparse) {
    List<Strided> coordinates = sparse.globalTuples().axes().stream().map(Indices::array).toList();
    Strided nonZero = sparse.block().values().as(DType.BOOL);
    EntryPlaces places = new EntryPlaces(tiling.structure());
    long[] index = new long[sparse.ndim()];
    for (long entry = 0; entry < nonZero.size(); entry++) {
      for (int axis = 0; axis < index.length; axis++) {
        index[axis] = coordinates.get(axis).getLong(entry);
      }
      EntryPlaces.Place place = places.of(index);
      if (place != null && !place.isZero()) {
        add(entry, place);
      } else if (nonZero.getLong(entry) != 0) {
        throw new IllegalArgumentException(
            "the entry at "
                + Axes.format(index)
                + " is not zero, but the declared structure makes it so");
      }
    }
  }

  private void add(long value, EntryPlaces.Place place) {
    long offset = tiling.offset(place.tile()) + place.offset();
    Mirror mirror = place.mirror();
    entries.add(
        new Entry(
            value, tiling.owner(place.tile()), offset, mirror.negates(), mirror.conjugates()));
  }

  private TiledShard build(Strided given) {
    entries.sort(Comparator.comparingInt(Entry::owner));
    long[] counts = new long[world.size()];
    entries.forEach(entry -> counts[entry.owner]++);
    Strided sent = world.fallible(() -> mirrored(given));
    Communicator comm = world.meet();
    long[] offsets =
        comm.allToAllV(entries.stream().mapToLong(Entry::offset).toArray(), counts).data();
    Strided values = Strided.of(comm.<NdArray>allToAllV(sent, counts).data());
    TiledShard result = TiledShard.zeros(world, tiling, given.dtype());
    IndexedCopy.copy(
        values, TileCopy.ascending(offsets.length), result.flat(), new long[][] {offsets});
    result.imposeSymmetry();
    world.fallible(() -> requireKept(values, TileCopy.take(result.flat(), offsets)));
    return result;
  }

  private Strided mirrored(Strided given) {
    Strided values = TileCopy.take(given, entries.stream().mapToLong(Entry::value).toArray());
    return applyWhere(Entry::conjugated, Op.CONJ, applyWhere(Entry::negated, Op.NEGATIVE, values));
  }

  private Strided applyWhere(Predicate<Entry> chosen, Op op, Strided values) {
    if (entries.stream().noneMatch(chosen)) {
      return values;
    }
    boolean[] flags = new boolean[entries.size()];
    for (int i = 0; i < flags.length; i++) {
      flags[i] = chosen.test(entries.get(i));
    }
    return Ufunc.apply(Op.WHERE, Strided.of(NdArray.of(flags)), Ufunc.apply(op, values), values);
  }

  private static void requireKept(Strided given, Strided stored) {
    for (boolean same : Ufunc.apply(Op.MATCHES, given, stored).toBooleanArray()) {
      if (!same) {
        throw new IllegalArgumentException(
            "the entries contradict the symmetry: two images of one entry differ, or one that is its own conjugate is not real");
      }
    }
  }
}
