package dev.tartan.layout.internal.tiles;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a user has declared about a tensor, from which its structure follows.
 *
 * @param axes the partitions in which the blocks are counted
 * @param blocks those that may be non-zero, with their images; null for all
 * @param legs by axis, the direction and the label of each index
 */
public record Blueprint(
    List<Segments> axes,
    @Nullable List<int[]> blocks,
    List<Mirror> generators,
    Map<Integer, Sectors.Leg> legs,
    @Nullable List<Integer> moduli,
    @Nullable List<Integer> total) {

  public static Blueprint of(long... shape) {
    if (shape.length == 0 || Arrays.stream(shape).anyMatch(extent -> extent < 0)) {
      throw new IllegalArgumentException(
          "a tiled tensor needs at least one axis and no negative extent, not shape "
              + Arrays.toString(shape));
    }
    List<Segments> axes = Arrays.stream(shape).mapToObj(Segments::ofSizes).toList();
    return new Blueprint(axes, null, List.of(), Map.of(), null, null);
  }

  /** Describes tensors like one of this structure. With sectors, they allow all that those do. */
  public static Blueprint like(Structure structure) {
    List<Mirror> generators = structure.symmetry().generators();
    Sectors sectors = structure.sectors();
    if (sectors == null) {
      List<int[]> blocks = structure.isFull() ? null : structure.nonZeroTiles();
      return new Blueprint(structure.axes(), blocks, generators, Map.of(), null, null);
    }
    Map<Integer, Sectors.Leg> legs = new HashMap<>();
    for (int axis = 0; axis < structure.ndim(); axis++) {
      Segments segments = structure.axes().get(axis);
      Sectors.Leg leg = sectors.legs().get(axis);
      List<List<Integer>> labels =
          LongStream.range(0, segments.extent())
              .mapToObj(i -> leg.labels().get(segments.segmentOf(i)))
              .toList();
      legs.put(axis, new Sectors.Leg(leg.direction(), labels));
    }
    return new Blueprint(
        structure.axes(), null, generators, legs, sectors.moduli(), sectors.total());
  }

  public long[] shape() {
    return axes.stream().mapToLong(Segments::extent).toArray();
  }

  public Blueprint with(List<Mirror> mirrors) {
    mirrors.forEach(mirror -> mirror.requireFits(shape()));
    List<Mirror> all = Stream.concat(generators.stream(), mirrors.stream()).toList();
    return new Blueprint(
        axes, blocks, Symmetry.generatedBy(axes.size(), all).generators(), legs, moduli, total);
  }

  public Blueprint withLeg(int axis, int direction, List<List<Integer>> labels) {
    if (Math.abs(direction) != 1) {
      throw new IllegalArgumentException("a direction is 1 or -1, not " + direction);
    }
    if (labels.size() != axes.get(axis).extent()) {
      throw new IllegalArgumentException(
          "axis %d has %d indices, but got %d sector labels"
              .formatted(axis, axes.get(axis).extent(), labels.size()));
    }
    Map<Integer, Sectors.Leg> all = new HashMap<>(legs);
    all.put(axis, new Sectors.Leg(direction, labels));
    return new Blueprint(axes, blocks, generators, all, moduli, total);
  }

  public Blueprint withModuli(List<Integer> others) {
    if (others.stream().anyMatch(modulus -> modulus < 0)) {
      throw new IllegalArgumentException(
          "a modulus is positive, or 0 for plain integers, but got " + others);
    }
    return new Blueprint(axes, blocks, generators, legs, others, total);
  }

  public Blueprint withTotal(List<Integer> charge) {
    return new Blueprint(axes, blocks, generators, legs, moduli, charge);
  }

  public Blueprint withBlocks(long[][] sizes, int[][] listed) {
    if (sizes.length != axes.size()) {
      throw new IllegalArgumentException(
          "there are %d axes, but block sizes for %d".formatted(axes.size(), sizes.length));
    }
    for (int axis = 0; axis < sizes.length; axis++) {
      long extent = axes.get(axis).extent();
      if (Arrays.stream(sizes[axis]).anyMatch(size -> size < 1 || size > extent)
          || Arrays.stream(sizes[axis]).sum() != extent) {
        throw new IllegalArgumentException(
            "the block sizes of axis %d must be positive and add up to %d, but are %s"
                .formatted(axis, extent, Arrays.toString(sizes[axis])));
      }
    }
    for (int[] block : listed) {
      if (block.length != sizes.length
          || IntStream.range(0, block.length)
              .anyMatch(a -> block[a] < 0 || block[a] >= sizes[a].length)) {
        throw new IllegalArgumentException(
            "there is no block %s in a grid of %s blocks"
                .formatted(
                    Arrays.toString(block),
                    Arrays.stream(sizes).map(each -> each.length).toList()));
      }
    }
    List<Segments> grid = Arrays.stream(sizes).map(Segments::ofSizes).toList();
    return new Blueprint(
        grid, Arrays.stream(listed).map(int[]::clone).toList(), generators, legs, moduli, total);
  }

  /** Returns the law with one label for each index, or null if none was declared. */
  public @Nullable Sectors sectorsByIndex() {
    if (legs.isEmpty()) {
      if (moduli != null || total != null) {
        throw new IllegalArgumentException(
            "a charge or modulus was given, but no axis has sectors");
      }
      return null;
    }
    List<List<Integer>> tuples =
        Stream.of(
                Stream.ofNullable(moduli),
                Stream.ofNullable(total),
                legs.values().stream().flatMap(leg -> leg.labels().stream()))
            .flatMap(each -> each)
            .toList();
    List<Integer> lengths = tuples.stream().map(List::size).distinct().toList();
    if (lengths.size() > 1) {
      throw new IllegalArgumentException(
          "sector labels, moduli and the charge must be tuples of one length, but have lengths "
              + lengths);
    }
    List<Integer> zero = Collections.nCopies(lengths.isEmpty() ? 1 : lengths.getFirst(), 0);
    Sectors group = new Sectors(moduli == null ? zero : moduli, List.of(), zero);
    List<Sectors.Leg> all = new ArrayList<>();
    for (int axis = 0; axis < axes.size(); axis++) {
      Sectors.Leg leg = legs.get(axis);
      all.add(
          leg == null
              ? new Sectors.Leg(
                  1, Collections.nCopies(Math.toIntExact(axes.get(axis).extent()), zero))
              : new Sectors.Leg(
                  leg.direction(),
                  leg.labels().stream().map(label -> group.add(zero, 1, label)).toList()));
    }
    return new Sectors(group.moduli(), all, total == null ? zero : group.add(zero, 1, total));
  }

  public Structure structure(boolean complex) {
    Symmetry declared = Symmetry.generatedBy(axes.size(), generators);
    Symmetry symmetry = complex ? declared : declared.real();
    Sectors byIndex = sectorsByIndex();
    List<Segments> labelled = new ArrayList<>(axes);
    if (byIndex != null) {
      legs.keySet()
          .forEach(
              axis ->
                  labelled.set(
                      axis,
                      axes.get(axis).refine(Segments.ofLabels(byIndex.legs().get(axis).labels()))));
    }
    List<Segments> cut =
        symmetry.align(labelled).stream().map(axis -> axis.cut(!symmetry.isTrivial())).toList();
    Sectors sectors = byIndex == null ? null : bySegment(byIndex, cut);
    if (blocks == null) {
      return Structure.allowed(cut, symmetry, sectors);
    }
    List<int[]> tiles =
        Structure.of(axes, Symmetry.none(axes.size()), null, blocks).refined(cut).nonZeroTiles();
    Predicate<int[]> allowed =
        at ->
            sectors == null
                || symmetry.mirrors().stream().allMatch(each -> sectors.allows(each.image(at)));
    return Structure.of(cut, symmetry, sectors, tiles.stream().filter(allowed).toList());
  }

  private static Sectors bySegment(Sectors byIndex, List<Segments> axes) {
    List<Sectors.Leg> legs = new ArrayList<>();
    for (Segments axis : axes) {
      Sectors.Leg leg = byIndex.legs().get(legs.size());
      List<List<Integer>> labels =
          IntStream.range(0, axis.count())
              .mapToObj(s -> leg.labels().get((int) axis.indices(s).first()))
              .toList();
      legs.add(new Sectors.Leg(leg.direction(), labels));
    }
    return byIndex.withLegs(legs);
  }
}
