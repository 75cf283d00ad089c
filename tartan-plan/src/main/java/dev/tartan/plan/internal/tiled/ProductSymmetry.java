package dev.tartan.plan.internal.tiled;

import dev.tartan.layout.internal.tiles.Mirror;
import dev.tartan.layout.internal.tiles.Symmetry;
import dev.tartan.plan.internal.spec.Labels;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the symmetries of a product: the renamings of its indices that turn each factor into
 * itself, or into another of the same entries. Those of the result's indices are the result's.
 * Those of the summed indices alone make terms of each sum equal, so that only one of them need be
 * computed.
 */
final class ProductSymmetry {
  private static final int UNSET = -1;

  /** The search stops after so many trials. A symmetry that it misses only costs time. */
  private static final int MOST_TRIALS = 200_000;

  private final List<TiledTerm> factors;
  private final Labels output;
  private final Labels inner;
  private final Set<Mirror> ofResult = new LinkedHashSet<>();
  private final Set<Mirror> ofSum = new LinkedHashSet<>();
  private final boolean[] taken;
  private final Mirror[] chosen;
  private int trials;

  /** {@code inner} are the axes of {@link #ofSum}: all summed labels and some others, or none. */
  ProductSymmetry(List<TiledTerm> factors, Labels output, Labels inner, int labelCount) {
    this.factors = factors;
    this.output = output;
    this.inner = inner;
    this.taken = new boolean[factors.size()];
    this.chosen = new Mirror[factors.size()];
    int[] renamed = new int[labelCount];
    Arrays.fill(renamed, UNSET);
    search(0, renamed);
  }

  /** Returns mirrors that leave the result unchanged. */
  Set<Mirror> ofResult() {
    return ofResult;
  }

  Symmetry ofSum() {
    return Symmetry.inferred(inner.count(), ofSum);
  }

  private void search(int position, int[] renamed) {
    if (position == factors.size()) {
      note(renamed);
      return;
    }
    TiledTerm from = factors.get(position);
    for (int other = 0; other < taken.length; other++) {
      TiledTerm to = factors.get(other);
      if (taken[other]
          || to.identity() != from.identity()
          || !to.structure().equals(from.structure())) {
        continue;
      }
      taken[other] = true;
      for (Mirror mirror : from.structure().symmetry().mirrors()) {
        int[] more =
            trials++ < MOST_TRIALS ? extended(renamed, from.labels(), to.labels(), mirror) : null;
        if (more != null) {
          chosen[position] = mirror;
          search(position + 1, more);
        }
      }
      taken[other] = false;
    }
  }

  /** Returns the renaming with one more factor's labels, or null if they do not fit in. */
  private int @Nullable [] extended(int[] renamed, Labels from, Labels to, Mirror mirror) {
    int[] more = renamed.clone();
    for (int axis = 0; axis < from.count(); axis++) {
      int old = from.get(axis);
      int fresh = to.get(mirror.source(axis));
      if ((more[old] != UNSET && more[old] != fresh)
          || output.contains(old) != output.contains(fresh)) {
        return null;
      }
      more[old] = fresh;
    }
    return more;
  }

  private void note(int[] renamed) {
    boolean negates = false;
    boolean conjugates = Arrays.stream(chosen).anyMatch(Mirror::conjugates);
    for (int i = 0; i < chosen.length; i++) {
      negates ^= chosen[i].negates();
      if (factors.get(i).complex() && chosen[i].conjugates() != conjugates) {
        return;
      }
    }
    Mirror mirror = new Mirror(order(renamed, output), negates, conjugates);
    ofResult.add(mirror);
    if (mirror.isPlain() && !mirror.movesAxes()) {
      ofSum.add(new Mirror(order(renamed, inner), false, false));
    }
  }

  private static int[] order(int[] renamed, Labels axes) {
    return axes.stream().map(label -> axes.indexOf(renamed[label])).toArray();
  }
}
