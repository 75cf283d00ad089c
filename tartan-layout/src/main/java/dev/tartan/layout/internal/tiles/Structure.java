package dev.tartan.layout.internal.tiles;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Which tiles of a tensor are stored, and what the others are. Of the tiles that the symmetry takes
 * to each other, the one with the greatest coordinates is stored, or none if they are zero. A tile
 * that is its own image is stored whole. Stored tiles are numbered in row-major order.
 */
public final class Structure {
  private final TileGrid grid;
  private final Symmetry symmetry;
  private final @Nullable Sectors sectors;
  private final long[] keys;
  private final int hash;
  private volatile long nonZeroCount = -1;

  /** A tile that is not zero: a stored one, rearranged by a mirror. */
  public record Image(int tile, Mirror mirror) {}

  private Structure(TileGrid grid, Symmetry symmetry, @Nullable Sectors sectors, long[] keys) {
    this.grid = grid;
    this.symmetry = symmetry;
    this.sectors = sectors;
    this.keys = keys;
    this.hash = Objects.hash(grid, symmetry, sectors, Arrays.hashCode(keys));
  }

  /**
   * The structure with these tiles and their images. Axes that change places must have equal
   * partitions, and the sectors must allow every tile.
   */
  public static Structure of(
      List<Segments> axes, Symmetry symmetry, @Nullable Sectors sectors, Collection<int[]> tiles) {
    TileGrid grid = new TileGrid(axes);
    long[] keys =
        tiles.stream()
            .mapToLong(at -> grid.key(toStored(symmetry, at).image(at)))
            .sorted()
            .distinct()
            .toArray();
    return new Structure(grid, symmetry, sectors, keys);
  }

  /** The structure with every tile that the sectors allow together with all its images. */
  public static Structure allowed(
      List<Segments> axes, Symmetry symmetry, @Nullable Sectors sectors) {
    TileGrid grid = new TileGrid(axes);
    LongStream.Builder keys = LongStream.builder();
    Consumer<int[]> visitor =
        at -> {
          for (Mirror mirror : symmetry.mirrors().subList(1, symmetry.mirrors().size())) {
            int[] image = mirror.image(at);
            if (Arrays.compare(image, at) > 0 || (sectors != null && !sectors.allows(image))) {
              return;
            }
          }
          keys.add(grid.key(at));
        };
    if (sectors == null) {
      grid.forEach(visitor);
    } else {
      sectors.forEachAllowed(visitor);
    }
    return new Structure(grid, symmetry, sectors, keys.build().toArray());
  }

  /** The structure that stores every tile. */
  public static Structure full(List<Segments> axes) {
    return allowed(axes, Symmetry.none(axes.size()), null);
  }

  private static Mirror toStored(Symmetry symmetry, int[] coordinates) {
    return symmetry.isTrivial()
        ? symmetry.mirrors().getFirst()
        : symmetry.toGreatest(Arrays.stream(coordinates).asLongStream().toArray());
  }

  public TileGrid grid() {
    return grid;
  }

  public List<Segments> axes() {
    return grid.axes();
  }

  public int ndim() {
    return axes().size();
  }

  public long[] shape() {
    return axes().stream().mapToLong(Segments::extent).toArray();
  }

  public Symmetry symmetry() {
    return symmetry;
  }

  public @Nullable Sectors sectors() {
    return sectors;
  }

  /** Returns how many tiles are stored. */
  public int count() {
    return keys.length;
  }

  public int[] coordinates(int tile) {
    return grid.coordinates(keys[tile]);
  }

  public long[] shape(int tile) {
    return grid.shape(coordinates(tile));
  }

  public long size(int tile) {
    return grid.size(coordinates(tile));
  }

  /** Returns the number of the tile that is stored at these coordinates, or a negative one. */
  public int indexOf(int[] coordinates) {
    return Arrays.binarySearch(keys, grid.key(coordinates));
  }

  /** Returns how to get the tile at any coordinates, or null if it is zero. */
  public @Nullable Image locate(int[] coordinates) {
    Mirror mirror = toStored(symmetry, coordinates);
    int tile = indexOf(mirror.image(coordinates));
    return tile < 0 ? null : new Image(tile, mirror.inverse());
  }

  /** Returns one mirror for each tile that a stored one stands for, the identity first. */
  public List<Mirror> images(int tile) {
    if (symmetry.isTrivial()) {
      return symmetry.mirrors();
    }
    int[] at = coordinates(tile);
    Set<Long> seen = new HashSet<>();
    return symmetry.mirrors().stream().filter(each -> seen.add(grid.key(each.image(at)))).toList();
  }

  /** Returns the mirrors that take a stored tile to itself, the identity first. */
  public List<Mirror> stabilizer(int tile) {
    int[] at = coordinates(tile);
    return symmetry.mirrors().stream().filter(each -> Arrays.equals(each.image(at), at)).toList();
  }

  /** Returns the coordinates of all tiles that are not zero, stored or not. */
  public List<int[]> nonZeroTiles() {
    List<int[]> all = new ArrayList<>();
    for (int tile = 0; tile < count(); tile++) {
      int[] at = coordinates(tile);
      images(tile).forEach(mirror -> all.add(mirror.image(at)));
    }
    return all;
  }

  /** Returns whether no tile is left out as zero. */
  public boolean isFull() {
    // A race only counts twice.
    if (nonZeroCount < 0) {
      nonZeroCount = IntStream.range(0, count()).mapToLong(tile -> images(tile).size()).sum();
    }
    return nonZeroCount == grid.count();
  }

  /** Returns whether it is no more than a dense tensor, cut up. */
  public boolean isPlain() {
    return symmetry.isTrivial() && sectors == null && isFull();
  }

  /** Returns whether the same tiles are stored, whatever they stand for. */
  public boolean storesLike(Structure other) {
    return Arrays.equals(keys, other.keys) && grid.equals(other.grid);
  }

  public Structure withSectors(@Nullable Sectors others) {
    return new Structure(grid, symmetry, others, keys);
  }

  /**
   * Returns the structure with axes of extent 1 added or removed, whose tiles keep their numbers.
   * The symmetry must not move those that go.
   *
   * @param sources for each new axis, the old one in ascending order, or -1 if it is added
   */
  public Structure withAxes(int[] sources) {
    List<Integer> list = Arrays.stream(sources).boxed().toList();
    List<Mirror> mirrors = new ArrayList<>();
    for (Mirror mirror : symmetry.generators()) {
      int[] order = new int[sources.length];
      Arrays.setAll(order, a -> sources[a] < 0 ? a : list.indexOf(mirror.source(sources[a])));
      mirrors.add(new Mirror(order, mirror.negates(), mirror.conjugates()));
    }
    return new Structure(
        new TileGrid(list.stream().map(a -> a < 0 ? Segments.ofSizes(1) : axes().get(a)).toList()),
        Symmetry.inferred(sources.length, mirrors),
        sectors == null ? null : sectors.withAxes(list),
        keys);
  }

  /**
   * Returns the structure of this tensor's average over a group of mirrors. It also keeps the
   * symmetries that take the group to itself, and the sectors if they still hold.
   */
  public Structure averagedOver(Symmetry group) {
    List<Mirror> holding = new ArrayList<>(group.generators());
    for (Mirror mirror : symmetry.mirrors()) {
      if (group.after(mirror).equals(group)) {
        holding.add(mirror);
      }
    }
    Symmetry inferred = Symmetry.inferred(ndim(), holding);
    Symmetry joint = group.mirrors().stream().allMatch(inferred::contains) ? inferred : group;
    List<Segments> finer = axes().stream().map(axis -> axis.cut(true)).toList();
    for (List<Segments> last = List.of(); !finer.equals(last); ) {
      last = finer;
      finer = symmetry.align(group.align(finer));
    }
    Structure source = refined(finer);
    return of(finer, joint, null, source.nonZeroTiles()).withSectorsIfTheyHold(source.sectors);
  }

  public Structure withSectorsIfTheyHold(@Nullable Sectors law) {
    return law != null && nonZeroTiles().stream().allMatch(law::allows) ? withSectors(law) : this;
  }

  /** Returns the structure of the tensor whose axis i is this one's {@code order[i]}. */
  public Structure transposed(int... order) {
    Mirror change = new Mirror(order, false, false);
    return of(
        Arrays.stream(order).mapToObj(axes()::get).toList(),
        symmetry.after(change),
        sectors == null
            ? null
            : sectors.withLegs(Arrays.stream(order).mapToObj(sectors.legs()::get).toList()),
        IntStream.range(0, count()).mapToObj(tile -> change.image(coordinates(tile))).toList());
  }

  /** Returns the same tensor's structure for finer partitions, which suit the symmetry. */
  public Structure refined(List<Segments> finer) {
    if (finer.equals(axes())) {
      return this;
    }
    List<List<List<Segments.Shared>>> parts =
        IntStream.range(0, ndim()).mapToObj(a -> axes().get(a).sharedWith(finer.get(a))).toList();
    List<int[]> tiles = new ArrayList<>();
    for (int tile = 0; tile < count(); tile++) {
      forEachShared(
          parts,
          coordinates(tile),
          part -> tiles.add(part.stream().mapToInt(Segments.Shared::other).toArray()));
    }
    return of(finer, symmetry, sectors == null ? null : sectors.refined(axes(), finer), tiles);
  }

  /** Visits the parts of a tile, given each axis's {@link Segments#sharedWith}. */
  public static void forEachShared(
      List<List<List<Segments.Shared>>> byAxis, int[] at, Consumer<List<Segments.Shared>> visitor) {
    int[] limits = new int[at.length];
    Arrays.setAll(limits, axis -> byAxis.get(axis).get(at[axis]).size());
    TileGrid.forEach(
        limits,
        choice -> {
          Segments.Shared[] part = new Segments.Shared[at.length];
          Arrays.setAll(part, axis -> byAxis.get(axis).get(at[axis]).get(choice[axis]));
          visitor.accept(List.of(part));
        });
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Structure that
            && hash == that.hash
            && Arrays.equals(keys, that.keys)
            && grid.equals(that.grid)
            && symmetry.equals(that.symmetry)
            && Objects.equals(sectors, that.sectors));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return count()
        + " of "
        + grid.count()
        + " tiles"
        + (symmetry.isTrivial() ? "" : ", symmetry " + symmetry)
        + (sectors == null ? "" : ", charge " + sectors.total());
  }
}
