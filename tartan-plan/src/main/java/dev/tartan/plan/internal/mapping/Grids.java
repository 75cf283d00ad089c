package dev.tartan.plan.internal.mapping;

import dev.tartan.layout.Mesh;
import dev.tartan.layout.Placement;
import dev.tartan.plan.internal.sequence.Product;
import dev.tartan.plan.internal.sequence.Term;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Labels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Finds the meshes of several axes on which a product's shards are smallest.
 *
 * <p>Labels that occur in the same tensors are interchangeable, like the row labels of a matrix
 * product. So the rank count is factored over those few families, not over all labels.
 */
final class Grids {
  private static final int FAMILIES = 4;
  private static final int GRIDS_TO_PRICE = 12;
  // A later label takes a factor only if that balances clearly better: outer cuts pack faster.
  private static final double CLEARLY_BETTER = 0.97;

  private final Equation equation;
  private final Labels labels;
  private final List<Term> tensors = new ArrayList<>();
  private final List<Labels> families;
  private final List<Grid> grids = new ArrayList<>();

  /** The parts of each label, and the entries of all shards of one rank. */
  private record Grid(List<Integer> parts, double entries) {}

  Grids(Equation equation, Product product, Labels cuttable) {
    this.equation = equation;
    this.labels = product.labels();
    tensors.addAll(product.inputs());
    tensors.add(product.result(0, label -> (double) equation.extent(label)));
    Map<List<Boolean>, Labels> byOccurrence = new LinkedHashMap<>();
    for (int label : cuttable.filter(label -> equation.extent(label) > 1).toArray()) {
      List<Boolean> occurs = tensors.stream().map(t -> t.labels().contains(label)).toList();
      byOccurrence.merge(occurs, Labels.of(label), Labels::union);
    }
    this.families =
        byOccurrence.values().stream()
            .sorted(Comparator.comparingDouble(family -> -equation.size(family)))
            .limit(FAMILIES)
            .toList();
  }

  List<Mapping> best(int ranks) {
    if (!families.isEmpty()) {
      int[] uncut = new int[labels.count()];
      Arrays.fill(uncut, 1);
      factor(ranks, 0, uncut);
    }
    grids.sort(Comparator.comparingDouble(Grid::entries));
    List<Grid> best = new ArrayList<>(grids.subList(0, Math.min(grids.size(), GRIDS_TO_PRICE)));
    // With a family uncut, the tensors that lack it have no copies, which a tight budget needs.
    for (Labels family : families) {
      grids.stream()
          .filter(grid -> family.stream().allMatch(l -> grid.parts().get(labels.indexOf(l)) == 1))
          .findFirst()
          .ifPresent(best::add);
    }
    return best.stream().map(grid -> mapping(grid.parts(), ranks)).toList();
  }

  private void factor(int ranks, int family, int[] parts) {
    if (family == families.size() - 1) {
      int[] all = spread(ranks, families.get(family), parts);
      grids.add(new Grid(Arrays.stream(all).boxed().toList(), entries(all)));
      return;
    }
    for (int small = 1; small <= ranks / small; small++) {
      if (ranks % small == 0) {
        for (int share : IntStream.of(ranks / small, small).distinct().toArray()) {
          factor(ranks / share, family + 1, spread(share, families.get(family), parts));
        }
      }
    }
  }

  /** Deals the prime factors of {@code share} to the labels that they cut most evenly. */
  private int[] spread(int share, Labels family, int[] before) {
    int[] parts = before.clone();
    int rest = share;
    for (int prime = 2; rest > 1; prime = prime > rest / prime ? rest : prime + 1) {
      for (; rest % prime == 0; rest /= prime) {
        int chosen = 0;
        double smallest = Double.POSITIVE_INFINITY;
        for (int label : family.toArray()) {
          int at = labels.indexOf(label);
          double shrink = part(label, parts[at] * prime) / part(label, parts[at]);
          if (shrink < smallest * CLEARLY_BETTER) {
            chosen = at;
            smallest = shrink;
          }
        }
        parts[chosen] *= prime;
      }
    }
    return parts;
  }

  private double entries(int[] parts) {
    IntToDoubleFunction local = label -> part(label, parts[labels.indexOf(label)]);
    return tensors.stream().mapToDouble(t -> t.labels().size(local) * t.density()).sum();
  }

  private double part(int label, int parts) {
    return (double) Math.ceilDiv(equation.extent(label), parts);
  }

  private Mapping mapping(List<Integer> parts, int ranks) {
    Labels cut = labels.filter(label -> parts.get(labels.indexOf(label)) > 1);
    Mesh mesh =
        cut.count() == 1
            ? Mesh.line(ranks)
            : Mesh.of(
                cut.stream().mapToObj(equation::name).toList(),
                cut.stream().map(label -> parts.get(labels.indexOf(label))).toArray());
    Mapping mapping = Mapping.uncut(mesh);
    for (int axis = 0; axis < cut.count(); axis++) {
      int label = cut.get(axis);
      mapping = mapping.with(label, Placement.blocks(mesh, equation.extent(label), axis));
    }
    return mapping;
  }
}
