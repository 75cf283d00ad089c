package dev.tartan.layout.internal.tiles;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A conservation law: a tile can be non-zero only if the labels of its segments, each times its
 * axis's direction, add up to the total. A charge is a tuple of integers.
 *
 * @param moduli for each place of a tuple, its modulus, or 0 for plain integers
 */
public record Sectors(List<Integer> moduli, List<Leg> legs, List<Integer> total) {
  /**
   * An axis that a reshape has joined with others.
   *
   * @param sign its direction times that of the joined axis
   * @param labels one for each index
   */
  public record Part(int sign, List<List<Integer>> labels) {}

  /**
   * One axis: a direction of 1 or -1, and the label of each segment.
   *
   * @param parts the axes that it was joined from, if any, which a reshape can bring back
   */
  public record Leg(int direction, List<List<Integer>> labels, List<Part> parts) {
    public Leg(int direction, List<List<Integer>> labels) {
      this(direction, labels, List.of());
    }

    public Leg flipped() {
      return new Leg(-direction, labels, parts);
    }

    /** Returns the same labels for a finer partition of the axis. */
    public Leg refined(Segments coarse, Segments fine) {
      return new Leg(
          direction,
          IntStream.range(0, fine.count())
              .mapToObj(s -> labels.get(coarse.parentOf(fine, s)))
              .toList(),
          parts);
    }
  }

  public List<Integer> zero() {
    return Collections.nCopies(moduli.size(), 0);
  }

  /** Returns {@code a + factor * b}, within the moduli. */
  public List<Integer> add(List<Integer> a, int factor, List<Integer> b) {
    Integer[] sum = new Integer[moduli.size()];
    for (int i = 0; i < sum.length; i++) {
      long exact = a.get(i) + (long) factor * b.get(i);
      sum[i] = moduli.get(i) == 0 ? Math.toIntExact(exact) : Math.floorMod(exact, moduli.get(i));
    }
    return List.of(sum);
  }

  /** Returns a charge plus what one segment of an axis brings in. */
  public List<Integer> plusFlow(List<Integer> charge, int axis, int segment) {
    Leg leg = legs.get(axis);
    return add(charge, leg.direction, leg.labels.get(segment));
  }

  /** Returns the label of one index of the axis that was joined from some parts. */
  public List<Integer> labelOf(List<Part> parts, long index) {
    List<Integer> sum = zero();
    long rest = index;
    for (Part part : parts.reversed()) {
      sum = add(sum, part.sign, part.labels.get((int) (rest % part.labels.size())));
      rest /= part.labels.size();
    }
    return sum;
  }

  public boolean allows(int[] coordinates) {
    List<Integer> sum = zero();
    for (int axis = 0; axis < coordinates.length; axis++) {
      sum = plusFlow(sum, axis, coordinates[axis]);
    }
    return sum.equals(total);
  }

  /** Returns the same law with every direction and the total reversed. */
  public Sectors flipped() {
    return new Sectors(moduli, legs.stream().map(Leg::flipped).toList(), add(zero(), -1, total));
  }

  public Sectors withLegs(List<Leg> others) {
    return new Sectors(moduli, others, total);
  }

  /** As {@link Structure#withAxes}. The total loses what the removed axes brought. */
  Sectors withAxes(List<Integer> sources) {
    List<Integer> removed = zero();
    for (int axis = 0; axis < legs.size(); axis++) {
      removed = sources.contains(axis) ? removed : plusFlow(removed, axis, 0);
    }
    return new Sectors(
        moduli,
        sources.stream()
            .map(axis -> axis < 0 ? new Leg(1, List.of(zero())) : legs.get(axis))
            .toList(),
        add(total, -1, removed));
  }

  /** Returns the same law for finer partitions of the axes. */
  public Sectors refined(List<Segments> coarse, List<Segments> fine) {
    return withLegs(
        IntStream.range(0, legs.size())
            .mapToObj(axis -> legs.get(axis).refined(coarse.get(axis), fine.get(axis)))
            .toList());
  }

  /** Visits the tiles that the law allows. The array is reused. */
  void forEachAllowed(Consumer<int[]> visitor) {
    // What the axes from each one on can add up to, so that no dead end is entered.
    List<Set<List<Integer>>> reachable = new ArrayList<>(List.of(Set.of(zero())));
    for (int axis = legs.size() - 1; axis > 0; axis--) {
      Set<List<Integer>> sums = new HashSet<>();
      for (List<Integer> rest : reachable.getFirst()) {
        for (int segment = 0; segment < legs.get(axis).labels.size(); segment++) {
          sums.add(plusFlow(rest, axis, segment));
        }
      }
      reachable.addFirst(sums);
    }
    if (!legs.isEmpty() || total.equals(zero())) {
      descend(new int[legs.size()], 0, total, reachable, visitor);
    }
  }

  private void descend(
      int[] at,
      int axis,
      List<Integer> missing,
      List<Set<List<Integer>>> reachable,
      Consumer<int[]> visitor) {
    if (axis == at.length) {
      visitor.accept(at);
      return;
    }
    Leg leg = legs.get(axis);
    for (at[axis] = 0; at[axis] < leg.labels.size(); at[axis]++) {
      List<Integer> rest = add(missing, -leg.direction, leg.labels.get(at[axis]));
      if (reachable.get(axis).contains(rest)) {
        descend(at, axis + 1, rest, reachable, visitor);
      }
    }
  }
}
