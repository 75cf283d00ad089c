package dev.tartan.plan.internal.tiled;

import dev.tartan.layout.internal.tiles.Mirror;
import dev.tartan.layout.internal.tiles.Symmetry;
import dev.tartan.plan.internal.spec.Labels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The symmetries of a product: the renamings of its indices that each factor's own mirrors undo.
 * Those of the result's indices are the result's. Those of the summed indices alone make terms of
 * each sum equal, so that only one of them need be computed.
 */
record ProductSymmetry(Symmetry ofResult, Symmetry ofSum) {
  private static final int UNSET = -1;

  /** A renaming of some labels, and what it does to a factor's value. */
  private static final class Renaming {
    final int[] labels;
    final Mirror mirror;

    Renaming(int[] labels, Mirror mirror) {
      this.labels = labels;
      this.mirror = mirror;
    }
  }

  /** {@code ofSum} is over the axes {@code inner}, which include all summed labels. */
  static ProductSymmetry of(TiledTerm a, TiledTerm b, Labels output, Labels inner, int labelCount) {
    List<Mirror> ofResult = new ArrayList<>();
    List<Mirror> ofSum = new ArrayList<>();
    boolean twice = a.identity() == b.identity() && a.structure().equals(b.structure());
    for (boolean swapped : twice ? List.of(false, true) : List.of(false)) {
      List<Renaming> seconds = renamings(b, swapped ? a : b, output, labelCount);
      for (Renaming first : renamings(a, swapped ? b : a, output, labelCount)) {
        for (Renaming second : seconds) {
          int[] labels = merged(first.labels, second.labels);
          boolean agree = first.mirror.conjugates() == second.mirror.conjugates();
          if (labels == null || (!agree && a.complex() && b.complex())) {
            continue;
          }
          boolean negates = first.mirror.negates() != second.mirror.negates();
          Mirror mirror =
              new Mirror(
                  order(labels, output),
                  negates,
                  first.mirror.conjugates() || second.mirror.conjugates());
          ofResult.add(mirror);
          if (mirror.isPlain() && !mirror.movesAxes()) {
            ofSum.add(new Mirror(order(labels, inner), false, false));
          }
        }
      }
    }
    return new ProductSymmetry(
        Symmetry.inferred(output.count(), ofResult), Symmetry.inferred(inner.count(), ofSum));
  }

  /** Returns the ways to turn one factor's labels into those of another of the same entries. */
  private static List<Renaming> renamings(
      TiledTerm from, TiledTerm to, Labels output, int labelCount) {
    List<Renaming> found = new ArrayList<>();
    for (Mirror mirror : from.structure().symmetry().mirrors()) {
      int[] labels = new int[labelCount];
      Arrays.fill(labels, UNSET);
      boolean fits = true;
      for (int axis = 0; axis < from.labels().count(); axis++) {
        int old = from.labels().get(axis);
        int renamed = to.labels().get(mirror.source(axis));
        fits &=
            (labels[old] == UNSET || labels[old] == renamed)
                && output.contains(old) == output.contains(renamed);
        labels[old] = renamed;
      }
      if (fits) {
        found.add(new Renaming(labels, mirror));
      }
    }
    return found;
  }

  private static int @Nullable [] merged(int[] first, int[] second) {
    int[] both = first.clone();
    for (int label = 0; label < both.length; label++) {
      if (first[label] == UNSET) {
        both[label] = second[label];
      } else if (second[label] != UNSET && second[label] != first[label]) {
        return null;
      }
    }
    return both;
  }

  private static int[] order(int[] renamed, Labels axes) {
    return axes.stream().map(label -> axes.indexOf(renamed[label])).toArray();
  }
}
