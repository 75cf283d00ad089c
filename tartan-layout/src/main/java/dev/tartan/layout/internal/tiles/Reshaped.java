package dev.tartan.layout.internal.tiles;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A reshape of a tiled tensor. Both shapes are cut into the same factors, and each axis is tiled as
 * the product of its factors. The two structures then hold the same entries in the same order, tile
 * for tile.
 *
 * @param before has the old shape, perhaps with finer tiles and less symmetry
 * @param after has the new shape
 */
public record Reshaped(Structure before, Structure after) {
  /**
   * Returns the shapes to pass through: the new one, and before it one with fewer axes if the two
   * have no factors in common, as (2, 3) and (3, 2) have none.
   */
  public static List<long[]> route(long[] from, long[] to) {
    if (isEmpty(from) || factors(from, to) != null) {
      return List.of(to);
    }
    SortedSet<Long> shared = cuts(from);
    shared.retainAll(cuts(to));
    return List.of(Objects.requireNonNull(extents(shared)), to);
  }

  /** Plans one step of a {@link #route}. */
  public static Reshaped of(Structure old, long... shape) {
    if (isEmpty(shape)) {
      List<Segments> axes = Arrays.stream(shape).mapToObj(Segments::ofSizes).toList();
      return new Reshaped(old, Structure.full(axes));
    }
    long[] extents = Objects.requireNonNull(factors(old.shape(), shape));
    int[] oldEnds = ends(old.shape(), extents);
    int[] newEnds = ends(shape, extents);
    List<Segments> factors = new ArrayList<>();
    for (int axis = 0; axis < old.ndim(); axis++) {
      long[] own = Arrays.copyOfRange(extents, oldEnds[axis], oldEnds[axis + 1]);
      factors.addAll(SegmentProducts.factors(old.axes().get(axis), own));
    }

    List<Mirror> oldMirrors = new ArrayList<>();
    List<Mirror> newMirrors = new ArrayList<>();
    for (Mirror mirror : old.symmetry().mirrors()) {
      Mirror carried = carried(mirror, factors, oldEnds, newEnds);
      if (carried != null) {
        oldMirrors.add(mirror);
        newMirrors.add(carried);
      }
    }
    Symmetry kept = Symmetry.generatedBy(old.ndim(), oldMirrors);
    Structure before =
        (kept.equals(old.symmetry())
                ? old
                : Structure.of(old.axes(), kept, old.sectors(), old.nonZeroTiles()))
            .refined(products(factors, oldEnds));

    TileGrid grid = new TileGrid(products(factors, newEnds));
    List<int[]> tiles =
        IntStream.range(0, before.count())
            .mapToObj(tile -> grid.coordinates(before.grid().key(before.coordinates(tile))))
            .toList();
    Sectors law = old.sectors();
    return new Reshaped(
        before,
        Structure.of(
            grid.axes(),
            Symmetry.generatedBy(shape.length, newMirrors),
            law == null ? null : ReshapedSectors.of(law, old.axes(), grid.axes()),
            tiles));
  }

  /** Returns the fewest extents, all above 1, of which both shapes are made; or null. */
  static long @Nullable [] factors(long[] one, long[] other) {
    SortedSet<Long> all = cuts(one);
    all.addAll(cuts(other));
    return extents(all);
  }

  /** Returns where each axis's factors start, and then where the last one's end. */
  static int[] ends(long[] shape, long[] factors) {
    int[] ends = new int[shape.length + 1];
    for (int axis = 0, next = 0; axis < shape.length; axis++) {
      for (long rest = shape[axis]; rest > 1; next++) {
        rest /= factors[next];
      }
      ends[axis + 1] = next;
    }
    return ends;
  }

  private static boolean isEmpty(long[] shape) {
    return Arrays.stream(shape).anyMatch(extent -> extent == 0);
  }

  private static SortedSet<Long> cuts(long[] shape) {
    SortedSet<Long> products = new TreeSet<>(List.of(1L));
    for (long extent : shape) {
      if (extent > Long.MAX_VALUE / products.last()) {
        throw new IllegalArgumentException("reshape takes no tiled tensor of over 2^63 elements");
      }
      products.add(products.last() * extent);
    }
    return products;
  }

  private static long @Nullable [] extents(SortedSet<Long> cuts) {
    List<Long> products = List.copyOf(cuts);
    long[] extents = new long[products.size() - 1];
    for (int i = 0; i < extents.length; i++) {
      if (products.get(i + 1) % products.get(i) != 0) {
        return null;
      }
      extents[i] = products.get(i + 1) / products.get(i);
    }
    return extents;
  }

  private static List<Segments> products(List<Segments> factors, int[] ends) {
    return IntStream.range(1, ends.length)
        .mapToObj(end -> SegmentProducts.of(factors.subList(ends[end - 1], ends[end])))
        .toList();
  }

  /** Returns what a mirror does to the new axes, or null if it does not move them whole. */
  private static @Nullable Mirror carried(
      Mirror mirror, List<Segments> factors, int[] oldEnds, int[] newEnds) {
    int[] sources = new int[factors.size()];
    for (int axis = 0; axis + 1 < oldEnds.length; axis++) {
      int other = mirror.source(axis);
      List<Segments> own = factors.subList(oldEnds[axis], oldEnds[axis + 1]);
      if (other != axis
          && (own.isEmpty() || !own.equals(factors.subList(oldEnds[other], oldEnds[other + 1])))) {
        return null;
      }
      for (int i = 0; i < own.size(); i++) {
        sources[oldEnds[axis] + i] = oldEnds[other] + i;
      }
    }
    List<List<Integer>> groups =
        IntStream.range(1, newEnds.length)
            .mapToObj(end -> IntStream.range(newEnds[end - 1], newEnds[end]).boxed().toList())
            .toList();
    int[] order = new int[groups.size()];
    for (int axis = 0; axis < order.length; axis++) {
      List<Integer> moved = groups.get(axis).stream().map(factor -> sources[factor]).toList();
      order[axis] = moved.isEmpty() ? axis : groups.indexOf(moved);
      if (order[axis] < 0) {
        return null;
      }
    }
    return new Mirror(order, mirror.negates(), mirror.conjugates());
  }
}
