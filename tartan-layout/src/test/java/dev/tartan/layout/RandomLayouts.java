package dev.tartan.layout;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded meshes, distributions and linear layouts. */
final class RandomLayouts {
  private RandomLayouts() {}

  static Mesh mesh(Random random, int ranks) {
    int[] sizes = new int[1 + random.nextInt(3)];
    Arrays.fill(sizes, 1);
    for (int rest = ranks, factor = 2; rest > 1; ) {
      if (rest % factor == 0) {
        sizes[random.nextInt(sizes.length)] *= factor;
        rest /= factor;
      } else {
        factor++;
      }
    }
    return Mesh.of(List.of("x", "y", "z").subList(0, sizes.length), sizes);
  }

  /** With {@code linear}, only placements that are linear if all sizes are powers of two. */
  static Distribution distribution(Random random, Mesh mesh, boolean linear, long... shape) {
    List<Integer> meshAxes = new ArrayList<>(IntStream.range(0, mesh.ndim()).boxed().toList());
    Collections.shuffle(meshAxes, random);
    int[] hosts = random.ints(mesh.ndim(), 0, shape.length + 1).toArray();
    List<Placement> placements = new ArrayList<>();
    for (int axis = 0; axis < shape.length; axis++) {
      int host = axis;
      int[] over = meshAxes.stream().filter(m -> hosts[m] == host).mapToInt(m -> m).toArray();
      Placement even = Placement.blocks(mesh, shape[axis], over);
      long[] cuts = random.longs(even.parts() + 1, 0, shape[axis] + 1).sorted().toArray();
      cuts[0] = 0;
      cuts[even.parts()] = shape[axis];
      long blockSize =
          linear ? 1L << random.nextInt(2) : 1 + random.nextInt(1 << random.nextInt(6));
      placements.add(
          switch (random.nextInt(linear ? 2 : 3)) {
            case 0 -> even;
            case 1 -> Placement.cyclic(mesh, shape[axis], blockSize, over);
            default -> Placement.blocks(mesh, cuts, over);
          });
    }
    return Distribution.of(mesh, placements);
  }

  static List<LinearLayout.Dim> dims(Random random, String... names) {
    return Arrays.stream(names)
        .map(name -> new LinearLayout.Dim(name, 1L << random.nextInt(4)))
        .toList();
  }

  static LinearLayout linear(
      Random random, List<LinearLayout.Dim> ins, List<LinearLayout.Dim> outs) {
    LinearLayout layout = LinearLayout.onto(outs.toArray(LinearLayout.Dim[]::new));
    for (LinearLayout.Dim in : ins) {
      long[][] bases = new long[in.bits()][];
      for (int bit = 0; bit < bases.length; bit++) {
        bases[bit] = position(random, outs);
      }
      layout = layout.withInput(in.name(), bases);
    }
    return layout;
  }

  static long[] position(Random random, List<LinearLayout.Dim> dims) {
    return dims.stream().mapToLong(dim -> random.nextLong(dim.size())).toArray();
  }
}
