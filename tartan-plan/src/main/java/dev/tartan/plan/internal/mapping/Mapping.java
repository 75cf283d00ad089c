package dev.tartan.plan.internal.mapping;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.Placement;
import dev.tartan.plan.internal.spec.Labels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Which ranks compute which part of a product: a mesh, and a cut for some of the labels.
 *
 * <p>This decides the whole algorithm. An input is replicated along the mesh axes that cut none of
 * its labels, and the output is summed along those that cut a label it lacks. For a matrix product,
 * cutting one label gives the 1-D algorithms, two the 2-D ones, and all three the 3-D one.
 */
public record Mapping(Mesh mesh, SortedMap<Integer, Placement> cuts) {
  /** Every rank computes everything. */
  public static Mapping uncut(Mesh mesh) {
    return new Mapping(mesh, Collections.emptySortedMap());
  }

  /** This mapping with one more cut, or another cut for the same label. */
  public Mapping with(int label, Placement cut) {
    SortedMap<Integer, Placement> more = new TreeMap<>(cuts);
    more.put(label, cut);
    return new Mapping(mesh, Collections.unmodifiableSortedMap(more));
  }

  /** How a label of this extent is cut. */
  public Placement placement(int label, long extent) {
    Placement cut = cuts.get(label);
    return cut == null ? Placement.whole(extent) : cut;
  }

  /** The mesh axes, longer than one, that cut any of these labels; in ascending order. */
  public int[] meshAxes(Labels labels) {
    return labels.stream()
        .flatMap(label -> Arrays.stream(placement(label, 0).meshAxes()))
        .filter(axis -> mesh.size(axis) > 1)
        .sorted()
        .toArray();
  }

  /** The mesh axes that cut no label, along which ranks would repeat each other's work. */
  public int[] idleAxes() {
    List<Integer> used =
        cuts.values().stream().flatMap(cut -> Arrays.stream(cut.meshAxes()).boxed()).toList();
    return IntStream.range(0, mesh.ndim()).filter(axis -> !used.contains(axis)).toArray();
  }

  /** The distribution of a tensor whose labels are distinct. */
  public Distribution distribute(Labels labels, long[] shape) {
    return distribute(labels, Distribution.replicated(mesh, shape));
  }

  /**
   * The distribution that a tensor needs. A mesh axis can cut only one tensor axis, so of the axes
   * that share a label one is cut, for choice one that is cut now, and the others stay whole.
   */
  public Distribution distribute(Labels labels, Distribution now) {
    List<Placement> placements = new ArrayList<>();
    for (int axis = 0; axis < labels.count(); axis++) {
      int label = labels.get(axis);
      long extent = now.extent(axis);
      boolean carries = axis == carrier(labels, now, label);
      placements.add(carries ? placement(label, extent) : Placement.whole(extent));
    }
    return Distribution.of(mesh, placements);
  }

  /** The first axis with this label that is cut, or else the first. */
  static int carrier(Labels labels, Distribution distribution, int label) {
    for (int axis = 0; axis < labels.count(); axis++) {
      if (labels.get(axis) == label && !distribution.placement(axis).isWhole()) {
        return axis;
      }
    }
    return labels.indexOf(label);
  }
}
