package dev.tartan.layout.internal.tiles;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The group of mirrors that leave a tensor unchanged. No two have the same order of axes. They are
 * sorted by that, so the identity comes first.
 */
public final class Symmetry {
  /** All orders of eight axes. */
  private static final int MOST_MIRRORS = 40_320;

  private final List<Mirror> mirrors;
  private final int hash;

  private Symmetry(Collection<Mirror> mirrors) {
    this.mirrors = mirrors.stream().sorted(Mirror::compareOrders).toList();
    this.hash = this.mirrors.hashCode();
  }

  public static Symmetry none(int ndim) {
    return new Symmetry(List.of(Mirror.identity(ndim)));
  }

  /** Returns all that some mirrors imply, and refuses them if they contradict each other. */
  public static Symmetry generatedBy(int ndim, Collection<Mirror> generators) {
    Set<Mirror> all = closure(ndim, generators);
    if (!all.containsAll(generators)) {
      throw new IllegalArgumentException(
          "the symmetries allow more than " + MOST_MIRRORS + " orders of the axes; declare fewer");
    }
    for (Mirror mirror : all) {
      if (isContradiction(mirror)) {
        throw new IllegalArgumentException(
            "the symmetries contradict each other: together they make every entry its own "
                + (!mirror.conjugates()
                    ? "negative"
                    : mirror.negates() ? "negated conjugate" : "conjugate"));
      }
    }
    return new Symmetry(all);
  }

  /** As {@link #generatedBy}, for mirrors known to hold: of a contradiction it keeps the plain. */
  public static Symmetry inferred(int ndim, Collection<Mirror> holding) {
    Set<Mirror> all = closure(ndim, holding);
    if (all.stream().anyMatch(Symmetry::isContradiction)) {
      all.removeIf(mirror -> !mirror.isPlain());
    }
    return new Symmetry(all);
  }

  private static boolean isContradiction(Mirror mirror) {
    return !mirror.isPlain() && !mirror.movesAxes();
  }

  /**
   * Returns the group of as many of the given mirrors, from the first on, as keep it small enough.
   */
  private static Set<Mirror> closure(int ndim, Collection<Mirror> given) {
    List<Mirror> found = new ArrayList<>(List.of(Mirror.identity(ndim)));
    Set<Mirror> all = new HashSet<>(found);
    List<Mirror> generators = new ArrayList<>();
    for (Mirror candidate : given) {
      if (all.contains(candidate)) {
        continue;
      }
      generators.add(candidate);
      int closed = found.size();
      for (int next = 0; next < found.size(); next++) {
        for (Mirror generator : generators) {
          Mirror product = found.get(next).then(generator);
          if (all.add(product)) {
            found.add(product);
          }
        }
        if (found.size() > MOST_MIRRORS) {
          return new HashSet<>(found.subList(0, closed));
        }
      }
    }
    return all;
  }

  public List<Mirror> mirrors() {
    return mirrors;
  }

  public int ndim() {
    return mirrors.getFirst().order().length;
  }

  public boolean isTrivial() {
    return mirrors.size() == 1;
  }

  /** Returns a few mirrors that imply the rest. */
  public List<Mirror> generators() {
    List<Mirror> generators = new ArrayList<>();
    Set<Mirror> implied = closure(ndim(), generators);
    for (Mirror mirror : mirrors) {
      if (!implied.contains(mirror)) {
        generators.add(mirror);
        implied = closure(ndim(), generators);
      }
    }
    return generators;
  }

  /** Returns the mirror that has the same order of axes as another, if there is one. */
  public @Nullable Mirror withOrderOf(Mirror other) {
    int found = Collections.binarySearch(mirrors, other, Mirror::compareOrders);
    return found < 0 ? null : mirrors.get(found);
  }

  public boolean contains(Mirror mirror) {
    return mirror.equals(withOrderOf(mirror));
  }

  /** Returns the symmetry of the tensor that has been rearranged by {@code change}. */
  public Symmetry after(Mirror change) {
    return isTrivial()
        ? this
        : new Symmetry(mirrors.stream().map(each -> each.after(change)).toList());
  }

  /** Returns the same symmetry for real numbers, which conjugation leaves alone. */
  public Symmetry real() {
    return new Symmetry(mirrors.stream().map(each -> each.with(each.negates(), false)).toList());
  }

  /** Returns the partitions refined so that axes which change places have equal ones. */
  public List<Segments> align(List<Segments> axes) {
    List<Segments> aligned = new ArrayList<>(axes);
    for (Mirror mirror : mirrors) {
      for (int axis = 0; axis < axes.size(); axis++) {
        aligned.set(axis, aligned.get(axis).refine(axes.get(mirror.source(axis))));
      }
    }
    return aligned;
  }

  /** Returns the first mirror that takes an index to the greatest of its images. */
  public Mirror toGreatest(long[] index) {
    Mirror best = mirrors.getFirst();
    for (int i = 1; i < mirrors.size(); i++) {
      Mirror mirror = mirrors.get(i);
      long lead = 0;
      for (int axis = 0; lead == 0 && axis < index.length; axis++) {
        lead = index[mirror.source(axis)] - index[best.source(axis)];
      }
      best = lead > 0 ? mirror : best;
    }
    return best;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Symmetry that && hash == that.hash && mirrors.equals(that.mirrors);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return generators().toString();
  }
}
