package dev.tartan.layout.internal.tiles;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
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
    long[] index = new long[structure.ndim()];
    TileGrid.forEach(
        Arrays.stream(structure.shape()).mapToInt(Math::toIntExact).toArray(),
        at -> {
          Arrays.setAll(index, axis -> at[axis]);
          Place place = structure.symmetry().toGreatest(index).movesAxes() ? null : of(index);
          if (place != null && !place.isZero) {
            visitor.accept(index, place);
          }
        });
  }
}
