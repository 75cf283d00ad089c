package dev.tartan.plan.internal.tiled;

import dev.tartan.layout.internal.tiles.Structure;
import dev.tartan.layout.internal.tiles.Tiling;
import dev.tartan.plan.internal.spec.Labels;
import java.util.List;

/** An operand or intermediate of a tiled einsum. Terms of one identity hold the same entries. */
public record TiledTerm(Tiling tiling, Labels labels, boolean complex, int identity) {
  /** The number one, by which a single operand is multiplied. */
  static TiledTerm one(int ranks) {
    return new TiledTerm(Tiling.balanced(Structure.full(List.of()), ranks), Labels.NONE, false, -1);
  }

  public boolean isOne() {
    return identity < 0;
  }

  Structure structure() {
    return tiling.structure();
  }

  /** Returns the coordinates of the tile at some segments, which are given by label. */
  int[] coordinates(int[] segments) {
    return pick(segments, labels);
  }

  static int[] pick(int[] byLabel, Labels labels) {
    int[] picked = new int[labels.count()];
    for (int axis = 0; axis < picked.length; axis++) {
      picked[axis] = byLabel[labels.get(axis)];
    }
    return picked;
  }
}
