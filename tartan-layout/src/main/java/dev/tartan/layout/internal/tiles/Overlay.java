package dev.tartan.layout.internal.tiles;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All that decides the tiles of an elementwise result.
 *
 * @param operands the tiled ones by position, in order
 * @param vanishing the sets of operands, as bits, without whose tiles the result's is zero
 * @param conjugates whether the directions of the sectors are reversed
 */
public record Overlay(
    Map<Integer, Tiling> operands, Symmetry symmetry, Set<Integer> vanishing, boolean conjugates) {
  /** Returns the result's tiling, which has an operand's owners if it stores the same tiles. */
  public Tiling tiling() {
    List<Structure> given = operands.values().stream().map(Tiling::structure).toList();
    List<Segments> axes = commonAxes(given);
    Map<Integer, Structure> refined = new LinkedHashMap<>();
    operands.forEach((position, each) -> refined.put(position, each.structure().refined(axes)));
    Structure result = tiles(axes, refined);
    for (Structure operand : refined.values()) {
      Sectors law = operand.sectors();
      if (law != null && result.sectors() == null) {
        result = result.withSectorsIfTheyHold(conjugates ? law.flipped() : law);
      }
    }
    for (Tiling operand : operands.values()) {
      if (operand.structure().storesLike(result)) {
        return operand.with(result);
      }
    }
    return Tiling.balanced(result, operands.values().iterator().next().ranks());
  }

  private static List<Segments> commonAxes(List<Structure> given) {
    List<Segments> axes = given.getFirst().axes();
    for (List<Segments> last = List.of(); !axes.equals(last); ) {
      last = axes;
      for (Structure each : given) {
        List<Segments> both = new ArrayList<>();
        for (Segments axis : axes) {
          both.add(axis.refine(each.axes().get(both.size())));
        }
        axes = each.symmetry().align(both);
      }
    }
    return axes;
  }

  private Structure tiles(List<Segments> axes, Map<Integer, Structure> refined) {
    int gapped =
        operands.entrySet().stream()
            .mapToInt(e -> e.getValue().structure().isFull() ? 0 : 1 << e.getKey())
            .sum();
    if (!vanishing.contains(gapped)) {
      return Structure.allowed(axes, symmetry, null);
    }
    List<int[]> tiles = new ArrayList<>();
    for (Structure operand : refined.values()) {
      for (int[] at : operand.isFull() ? List.<int[]>of() : operand.nonZeroTiles()) {
        int lacking =
            refined.entrySet().stream()
                .mapToInt(e -> e.getValue().locate(at) == null ? 1 << e.getKey() : 0)
                .sum();
        if (!vanishing.contains(lacking)) {
          tiles.add(at);
        }
      }
    }
    return Structure.of(axes, symmetry, null, tiles);
  }
}
