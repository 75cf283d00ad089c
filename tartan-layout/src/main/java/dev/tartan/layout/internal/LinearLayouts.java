package dev.tartan.layout.internal;

import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.LinearLayout;
import dev.tartan.layout.LinearLayout.Dim;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.Placement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Relates linear layouts to meshes and distributions. */
public final class LinearLayouts {
  private LinearLayouts() {}

  /** Whether {@link #of} accepts a distribution. */
  public static boolean isLinear(Distribution d) {
    return Long.bitCount(d.mesh().size()) == 1
        && d.placements().stream().allMatch(LinearLayouts::isLinear);
  }

  private static boolean isLinear(Placement placement) {
    return Long.bitCount(placement.extent()) == 1
        && placement.largestPart() * placement.parts() == placement.extent();
  }

  /** The layout from offset and mesh axes, last first, to the tensor's axes. */
  public static LinearLayout of(Distribution d) {
    if (!isLinear(d)) {
      throw new IllegalArgumentException(
          d + " is not a linear layout: sizes must be powers of two, and all shards of one shape");
    }
    List<IndexRuns> origin = Distributions.indices(d, 0);
    List<long[]> offset = new ArrayList<>();
    for (int axis = d.ndim() - 1; axis >= 0; axis--) {
      for (long local = 1; local < origin.get(axis).size(); local *= 2) {
        long[] image = new long[d.ndim()];
        image[axis] = origin.get(axis).global(local);
        offset.add(image);
      }
    }
    LinearLayout layout =
        LinearLayout.onto(outputs(d.shape()))
            .withInput(LinearLayout.OFFSET, offset.toArray(long[][]::new));
    Mesh mesh = d.mesh();
    for (int axis = mesh.ndim() - 1; axis >= 0; axis--) {
      int stride = mesh.stride(axis);
      long[][] bases = new long[Integer.numberOfTrailingZeros(mesh.size(axis))][];
      Arrays.setAll(
          bases,
          bit ->
              Distributions.indices(d, stride << bit).stream()
                  .mapToLong(IndexRuns::first)
                  .toArray());
      layout = layout.withInput(mesh.names().get(axis), bases);
    }
    return layout;
  }

  private static Dim[] outputs(long[] shape) {
    return IntStream.range(0, shape.length)
        .mapToObj(axis -> new Dim("dim" + axis, shape[axis]))
        .toArray(Dim[]::new);
  }

  /**
   * Names the outputs dim0, dim1, ... in that order. Outputs that have those names already keep
   * their meaning; others stand for the tensor's axes in the order given.
   */
  public static LinearLayout withTensorOutputs(LinearLayout layout) {
    Dim[] renamed = outputs(layout.outputs().stream().mapToLong(Dim::size).toArray());
    List<String> names = Arrays.stream(renamed).map(Dim::name).toList();
    return layout.outputs().stream().map(Dim::name).allMatch(names::contains)
        ? layout.transposeOuts(names.toArray(String[]::new))
        : layout.reshapeOuts(renamed);
  }

  /** The shape of the tensor that a layout indexes. */
  public static long[] shape(LinearLayout layout) {
    return withTensorOutputs(layout).outputs().stream().mapToLong(Dim::size).toArray();
  }

  /**
   * The mesh that a layout lies over: {@code named} if it has the layout's input names, else the
   * one whose axes are the inputs other than the offset, the first being the fastest.
   */
  public static Mesh meshOf(LinearLayout layout, Mesh named) {
    List<Dim> axes =
        layout.inputs().reversed().stream()
            .filter(in -> !in.name().equals(LinearLayout.OFFSET))
            .toList();
    List<String> names = axes.stream().map(Dim::name).toList();
    if (names.size() == named.ndim() && names.containsAll(named.names())) {
      return named;
    }
    return Mesh.of(
        names, axes.stream().mapToInt(in -> Math.clamp(in.size(), 1, Integer.MAX_VALUE)).toArray());
  }

  /** Puts a layout over a mesh into the form that {@link #of} gives, or says why it is not one. */
  public static LinearLayout onMesh(LinearLayout layout, Mesh mesh) {
    List<Dim> inputs = layout.inputs();
    List<String> order = new ArrayList<>(mesh.names().reversed());
    order.addFirst(LinearLayout.OFFSET);
    boolean fits =
        inputs.size() == order.size()
            && inputs.stream().map(Dim::name).toList().containsAll(order)
            && inputs.stream()
                .filter(in -> !in.name().equals(LinearLayout.OFFSET))
                .allMatch(in -> in.size() == mesh.size(mesh.axis(in.name())));
    if (!fits) {
      throw new IllegalArgumentException(
          "a layout's inputs must be 'offset' and the axes of mesh " + mesh + ", not " + inputs);
    }
    return withTensorOutputs(layout).transposeIns(order.toArray(String[]::new));
  }

  /** The mesh with one axis of size two for each bit of the ranks, highest first. */
  public static Mesh hypercube(int ranks) {
    int bits = Integer.numberOfTrailingZeros(ranks);
    int[] sizes = new int[bits];
    Arrays.fill(sizes, 2);
    return Mesh.of(IntStream.range(0, bits).mapToObj(axis -> "bit" + axis).toList(), sizes);
  }

  /**
   * The distribution itself if it is linear, else a similar one that is: each axis keeps as many of
   * its bits of the rank as its extent allows. Extents and the ranks are powers of two.
   */
  public static Distribution linearised(Distribution d) {
    if (isLinear(d)) {
      return d;
    }
    Mesh cube = hypercube(d.mesh().size());
    List<Placement> placements = new ArrayList<>();
    for (Placement placement : d.placements()) {
      int[] bits =
          Arrays.stream(placement.meshAxes())
              .flatMap(
                  axis -> {
                    int end = cube.ndim() - Integer.numberOfTrailingZeros(d.mesh().stride(axis));
                    return IntStream.range(
                        end - Integer.numberOfTrailingZeros(d.mesh().size(axis)), end);
                  })
              .limit(Long.numberOfTrailingZeros(placement.extent()))
              .toArray();
      placements.add(Placement.blocks(cube, placement.extent(), bits));
    }
    return Distribution.of(cube, placements);
  }
}
