package dev.tartan.plan.internal.tiled;

import dev.tartan.layout.internal.tiles.Segments;
import dev.tartan.layout.internal.tiles.TileGrid;
import dev.tartan.plan.internal.spec.Labels;
import java.util.List;

/** Numbers the combinations of segments of some labels. */
record LabelGrid(Labels labels, TileGrid grid) {
  static LabelGrid of(Labels labels, List<Segments> byLabel) {
    return new LabelGrid(labels, new TileGrid(labels.stream().mapToObj(byLabel::get).toList()));
  }

  /** Returns the number of the combination in an array that has a segment for each label. */
  long key(int[] segments) {
    return grid.key(TiledTerm.pick(segments, labels));
  }

  /** Writes a combination into such an array. */
  void write(long key, int[] segments) {
    int[] at = grid.coordinates(key);
    for (int axis = 0; axis < at.length; axis++) {
      segments[labels.get(axis)] = at[axis];
    }
  }

  long size(int[] segments) {
    return grid.size(TiledTerm.pick(segments, labels));
  }
}
