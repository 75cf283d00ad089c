package dev.tartan.layout.internal.tiles;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds single entries in a structure. Not for several threads. */
public final class EntryPlaces {
  private final Structure structure;
  private final Map<Integer, List<Mirror>> stabilizers = new HashMap<>();

  /**
   * The stored entry that decides another.
   *
   * @param offset its row-major position in its tile
   * @param mirror how the two entries' values differ
   * @param isZero whether the symmetry makes the entry its own negative
   */
  public record Place(int tile, long offset, Mirror mirror, boolean isZero) {}

  public EntryPlaces(Structure structure) {
    this.structure = structure;
  }

  /** Returns an entry's place, or null if its tile is zero. */
  public @Nullable Place of(long[] index) {
    List<Segments> axes = structure.axes();
    int[] at = new int[index.length];
    int[] within = new int[index.length];
    for (int axis = 0; axis < index.length; axis++) {
      at[axis] = axes.get(axis).segmentOf(index[axis]);
      within[axis] = Math.toIntExact(axes.get(axis).positionOf(index[axis]));
    }
    Structure.Image image = structure.locate(at);
    if (image == null) {
      return null;
    }
    Mirror toStored = image.mirror().inverse();
    int[] start = toStored.image(within);
    long[] shape = structure.grid().shape(toStored.image(at));
    Mirror best = toStored;
    long last = -1;
    boolean isZero = false;
    for (Mirror mirror : stabilizers.computeIfAbsent(image.tile(), structure::stabilizer)) {
      long offset = 0;
      for (int axis = 0; axis < shape.length; axis++) {
        offset = offset * shape[axis] + start[mirror.source(axis)];
      }
      isZero |=
          mirror.negates() && !mirror.conjugates() && Arrays.equals(mirror.image(start), start);
      if (offset > last) {
        last = offset;
        best = toStored.then(mirror);
      }
    }
    return new Place(image.tile(), last, best, isZero);
  }

  /**
   * Visits the unique entries in row-major order: those that need not be zero, and whose index is
   * the greatest of its images. The index is reused.
   */
  public void forEachUnique(BiConsumer<long[], Place> visitor) {
    descend(new Branch(structure.nonZeroTiles(), 0), new long[structure.ndim()], 0, visitor);
  }

  /**
   * The non-zero tiles that share their segments before an axis, so that zeros are never walked.
   */
  private final class Branch {
    final Map<Integer, Branch> bySegment = new HashMap<>();
    final long[] indices;

    Branch(List<int[]> tiles, int axis) {
      if (axis < structure.ndim()) {
        tiles.stream()
            .collect(Collectors.groupingBy(at -> at[axis]))
            .forEach((segment, some) -> bySegment.put(segment, new Branch(some, axis + 1)));
      }
      indices =
          bySegment.keySet().stream()
              .flatMapToLong(
                  segment -> Arrays.stream(structure.axes().get(axis).indices(segment).toArray()))
              .sorted()
              .toArray();
    }
  }

  private void descend(Branch branch, long[] index, int axis, BiConsumer<long[], Place> visitor) {
    if (axis == index.length) {
      Place place = structure.symmetry().toGreatest(index).movesAxes() ? null : of(index);
      if (place != null && !place.isZero) {
        visitor.accept(index, place);
      }
      return;
    }
    for (long each : branch.indices) {
      index[axis] = each;
      Branch next =
          requireNonNull(branch.bySegment.get(structure.axes().get(axis).segmentOf(each)));
      descend(next, index, axis + 1, visitor);
    }
  }
}
