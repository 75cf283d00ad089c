package dev.tartan.plan.internal.mapping;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.Placement;
import dev.tartan.plan.internal.sequence.Product;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Labels;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Lists the mappings that are worth pricing for one product. */
public final class Mappings {
  private static final int LABELS_TO_TRY = 6;

  private Mappings() {}

  /**
   * First the mappings that leave some tensor where it lies, then fresh ones.
   *
   * @param labels those that may be cut
   * @param anchors the inputs, and whatever already has the distribution the output should get
   */
  public static List<Mapping> candidates(
      Equation equation, Product product, Labels labels, List<Operand> anchors, int ranks) {
    if (ranks == 1) {
      return List.of(following(anchors.getFirst(), anchors, labels));
    }

    Set<Mapping> found = new LinkedHashSet<>();
    for (Operand anchor : anchors) {
      Mapping alone = adopt(Mapping.uncut(anchor.distribution().mesh()), anchor, labels);
      for (Mapping mapping : List.of(following(anchor, anchors, labels), alone)) {
        found.add(mapping);
        found.addAll(usingIdleAxes(mapping, labels, equation));
      }
    }
    Mapping uncut = Mapping.uncut(Mesh.line(ranks));
    found.add(uncut);
    found.addAll(usingIdleAxes(uncut, labels, equation));
    found.addAll(new Grids(equation, product, labels).best(ranks));
    return found.stream().map(mapping -> blockingDiagonals(mapping, product)).distinct().toList();
  }

  /** A diagonal is taken from views, and only a block is a view of a whole axis. */
  private static Mapping blockingDiagonals(Mapping start, Product product) {
    Mapping mapping = start;
    for (int label : start.cuts().keySet()) {
      Placement cut = start.placement(label, 0);
      if (cut.kind() == Placement.Kind.CYCLIC
          && product.inputs().stream().anyMatch(input -> input.labels().repeats(label))) {
        mapping = mapping.with(label, Placement.blocks(start.mesh(), cut.extent(), cut.meshAxes()));
      }
    }
    return mapping;
  }

  /** The cuts of {@code leader}, and those of the others that fit beside them. */
  private static Mapping following(Operand leader, List<Operand> others, Labels cuttable) {
    Mapping mapping = adopt(Mapping.uncut(leader.distribution().mesh()), leader, cuttable);
    for (Operand other : others) {
      if (other.distribution().mesh().equals(mapping.mesh())) {
        mapping = adopt(mapping, other, cuttable);
      }
    }
    return mapping;
  }

  private static Mapping adopt(Mapping start, Operand value, Labels cuttable) {
    Distribution distribution = value.distribution();
    Mapping mapping = start;
    for (int label : value.labels().filter(cuttable::contains).toArray()) {
      Placement cut = distribution.placement(Mapping.carrier(value.labels(), distribution, label));
      int[] idle = mapping.idleAxes();
      boolean fits = Arrays.stream(cut.meshAxes()).allMatch(a -> Arrays.binarySearch(idle, a) >= 0);
      if (fits && !cut.isWhole() && !mapping.cuts().containsKey(label)) {
        mapping = mapping.with(label, cut);
      }
    }
    return mapping;
  }

  /** For each of the longest uncut labels, the mapping that cuts it along all idle mesh axes. */
  private static List<Mapping> usingIdleAxes(Mapping mapping, Labels labels, Equation equation) {
    int[] idle = mapping.idleAxes();
    if (idle.length == 0) {
      return List.of();
    }
    return labels.stream()
        .filter(label -> !mapping.cuts().containsKey(label) && equation.extent(label) > 1)
        .boxed()
        .sorted(Comparator.comparingLong(label -> -equation.extent(label)))
        .limit(LABELS_TO_TRY)
        .map(l -> mapping.with(l, Placement.blocks(mapping.mesh(), equation.extent(l), idle)))
        .toList();
  }
}
