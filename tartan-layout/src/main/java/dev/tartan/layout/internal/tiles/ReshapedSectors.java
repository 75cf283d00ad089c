package dev.tartan.layout.internal.tiles;

import dev.tartan.layout.internal.tiles.Sectors.Leg;
import dev.tartan.layout.internal.tiles.Sectors.Part;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Carries a conservation law through a reshape. A joined axis has the direction of its first part,
 * and labels that sum up those of all parts. A split brings the parts back. Where there are none,
 * it looks for labels with the right sums, and gives the inner axis's first index the label zero.
 */
final class ReshapedSectors {
  private final Sectors law;
  private final Deque<Strand> waiting = new ArrayDeque<>();

  /** An old axis or a part of one, with the label of each index. */
  private record Strand(int axis, int direction, List<List<Integer>> labels) {
    int extent() {
      return labels.size();
    }
  }

  private ReshapedSectors(Sectors law) {
    this.law = law;
  }

  /** Returns the law for the new axes, or null if no labels express it. */
  static @Nullable Sectors of(Sectors law, List<Segments> old, List<Segments> axes) {
    Sectors fromParts = new ReshapedSectors(law).reshaped(old, axes, true);
    return fromParts != null ? fromParts : new ReshapedSectors(law).reshaped(old, axes, false);
  }

  private @Nullable Sectors reshaped(List<Segments> old, List<Segments> axes, boolean byParts) {
    for (int axis = 0; axis < old.size(); axis++) {
      Leg leg = law.legs().get(axis);
      Segments segments = old.get(axis);
      if (byParts && !leg.parts().isEmpty()) {
        for (Part part : leg.parts()) {
          waiting.add(new Strand(axis, leg.direction() * part.sign(), part.labels()));
        }
      } else if (segments.extent() > Integer.MAX_VALUE) {
        return null;
      } else {
        LongStream indices = LongStream.range(0, segments.extent());
        var labels = indices.mapToObj(i -> leg.labels().get(segments.segmentOf(i))).toList();
        waiting.add(new Strand(axis, leg.direction(), labels));
      }
    }
    List<Leg> legs = new ArrayList<>();
    for (int axis = 0; axis < axes.size(); axis++) {
      List<Strand> strands = take(axes.get(axis).extent());
      if (strands == null) {
        return null;
      }
      takeSpareUnits(strands, axes.subList(axis + 1, axes.size()));
      legs.add(joined(strands, axes.get(axis)));
    }
    return waiting.isEmpty() ? law.withLegs(List.copyOf(legs)) : null;
  }

  /** Takes the next strands, which make up an extent. */
  private @Nullable List<Strand> take(long extent) {
    List<Strand> taken = new ArrayList<>();
    if (extent == 1 && unitsWaiting() > 0) {
      taken.add(waiting.removeFirst());
    }
    for (long rest = extent; rest > 1; rest /= taken.getLast().extent()) {
      Strand next = waiting.removeFirst();
      Strand fitting = rest % next.extent() == 0 ? next : splitOff(next, rest);
      if (fitting == null) {
        return null;
      }
      taken.add(fitting);
    }
    return taken;
  }

  /**
   * Strands of extent 1 have labels too. Those that get no axis of their own stay with their old
   * neighbour, or else go to the next axis.
   */
  private void takeSpareUnits(List<Strand> strands, List<Segments> later) {
    long wanted = later.stream().takeWhile(axis -> axis.extent() == 1).count();
    while (unitsWaiting() > wanted
        && (wanted == later.size()
            || (!strands.isEmpty() && strands.getLast().axis == waiting.getFirst().axis))) {
      strands.add(waiting.removeFirst());
    }
  }

  private long unitsWaiting() {
    return waiting.stream().takeWhile(strand -> strand.extent() == 1).count();
  }

  /** Returns a strand's outer factor and lets the inner one wait, if its labels are sums. */
  private @Nullable Strand splitOff(Strand strand, long extent) {
    if (strand.extent() % extent != 0) {
      return null;
    }
    int width = (int) (strand.extent() / extent);
    List<List<Integer>> all = strand.labels;
    var outer = IntStream.range(0, (int) extent).mapToObj(i -> all.get(i * width)).toList();
    var inner = all.stream().limit(width).map(label -> law.add(label, -1, all.getFirst())).toList();
    for (int i = 0; i < all.size(); i++) {
      if (!all.get(i).equals(law.add(outer.get(i / width), 1, inner.get(i % width)))) {
        return null;
      }
    }
    waiting.addFirst(new Strand(strand.axis, strand.direction, inner));
    return new Strand(strand.axis, strand.direction, outer);
  }

  private Leg joined(List<Strand> strands, Segments axis) {
    int direction = strands.isEmpty() ? 1 : strands.getFirst().direction;
    List<Part> parts =
        strands.stream().map(each -> new Part(direction * each.direction, each.labels)).toList();
    var labels =
        IntStream.range(0, axis.count())
            .mapToObj(segment -> law.labelOf(parts, axis.indices(segment).first()))
            .toList();
    return new Leg(direction, labels, parts.size() > 1 ? parts : List.of());
  }
}
