package dev.tartan.plan.internal.tiled;

import dev.tartan.layout.internal.tiles.Sectors;
import dev.tartan.layout.internal.tiles.Segments;
import dev.tartan.plan.internal.spec.Labels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The conservation law of a product. It has one if the charge that enters a summed index on one
 * side leaves on the other. A factor without sectors carries no charge.
 */
final class ProductSectors {
  private ProductSectors() {}

  /** Returns null if the factors have no sectors, or ones that disagree. */
  static @Nullable Sectors of(TiledTerm a, TiledTerm b, Labels output, List<Segments> byLabel) {
    Sectors first = a.structure().sectors();
    Sectors second = b.structure().sectors();
    if (first == null || second == null) {
      Sectors only = first == null ? second : first;
      return only == null
          ? null
          : summed(only, first == null ? b.labels() : a.labels(), output, byLabel);
    }
    if (!first.moduli().equals(second.moduli())) {
      return null;
    }
    Labels labels = Labels.of(IntStream.concat(a.labels().stream(), b.labels().stream()).toArray());
    Sectors opposed = summed(outer(first, second), labels, output, byLabel);
    // A law also holds with all its signs reversed, so equal directions can be summed too.
    return opposed != null
        ? opposed
        : summed(outer(first, second.flipped()), labels, output, byLabel);
  }

  private static Sectors outer(Sectors first, Sectors second) {
    return new Sectors(
        first.moduli(),
        Stream.concat(first.legs().stream(), second.legs().stream()).toList(),
        first.add(first.total(), 1, second.total()));
  }

  private static @Nullable Sectors summed(
      Sectors law, Labels labels, Labels output, List<Segments> byLabel) {
    Map<Integer, Sectors.Leg> legs = new HashMap<>();
    labels.stream()
        .distinct()
        .forEach(label -> legs.put(label, leg(law, labels, label, byLabel.get(label))));
    for (Map.Entry<Integer, Sectors.Leg> each : legs.entrySet()) {
      if (!output.contains(each.getKey())
          && !each.getValue().labels().stream().allMatch(law.zero()::equals)) {
        return null;
      }
    }
    return law.withLegs(
        output.stream().mapToObj(label -> leg(law, labels, label, byLabel.get(label))).toList());
  }

  /** Returns what all axes with one label bring in together. */
  private static Sectors.Leg leg(Sectors law, Labels labels, int label, Segments segments) {
    int[] axes =
        IntStream.range(0, labels.count()).filter(axis -> labels.get(axis) == label).toArray();
    if (axes.length == 1) {
      return law.legs().get(axes[0]);
    }
    List<List<Integer>> flows = new ArrayList<>();
    for (int segment = 0; segment < segments.count(); segment++) {
      List<Integer> flow = law.zero();
      for (int axis : axes) {
        flow = law.plusFlow(flow, axis, segment);
      }
      flows.add(flow);
    }
    return new Sectors.Leg(1, flows);
  }
}
