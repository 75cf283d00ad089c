package dev.tartan.tiled;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.Elementwise;
import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.TensorData;
import dev.tartan.Tiled;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A random tiled tensor and the dense one that it stands for, whose entries come from plain loops.
 * They are small integers, so that most results are exact.
 */
record Sample(Tiled description, Tensor tiled, Tensor dense) {
  static final List<Integer> RANKS = List.of(1, 2, 3, 4, 7);

  /** Heavier sweeps try so many times as many cases. */
  static final int EFFORT = Boolean.parseBoolean(System.getenv("TARTAN_SLOW_TESTS")) ? 4 : 1;

  /** A kind of axis. Those of one kind may change places, and have the same sector labels. */
  record Space(int extent, List<List<Integer>> labels) {
    static Space random(Random random, int most) {
      int extent = random.nextInt(3) == 0 ? 1 + random.nextInt(most) : most - random.nextInt(2);
      boolean sorted = random.nextBoolean();
      return new Space(
          extent,
          IntStream.range(0, extent)
              .mapToObj(
                  i ->
                      List.of(
                          sorted ? 3 * i / extent - 1 : random.nextInt(3) - 1, random.nextInt(2)))
              .toList());
    }
  }

  private record Move(List<Integer> order, int sign, boolean conjugates) {
    long[] image(long[] index) {
      return order.stream().mapToLong(axis -> index[axis]).toArray();
    }

    Move then(Move next) {
      return new Move(
          next.order.stream().map(order::get).toList(),
          sign * next.sign,
          conjugates != next.conjugates);
    }
  }

  /** Runs seeded cases on each number of ranks. */
  static void sweep(int cases, BiConsumer<World, Random> check) {
    for (int ranks : RANKS) {
      World.run(
          ranks,
          world -> {
            for (int i = 0; i < cases * EFFORT; i++) {
              long seed = 1_000_003L * (1000 * ranks + i);
              try (Scope _ = world.scope()) {
                check.accept(world, new Random(seed));
              } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("seed " + seed + " on " + ranks + " ranks: " + e, e);
              }
            }
          });
    }
  }

  static List<Space> spaces(Random random, int ndim) {
    int most = ndim <= 2 ? 20 : ndim == 3 ? 11 : 9;
    List<Space> kinds = List.of(Space.random(random, most), Space.random(random, most));
    return IntStream.range(0, ndim).mapToObj(_ -> kinds.get(random.nextInt(4) / 3)).toList();
  }

  static Sample random(World world, Random random, List<Space> spaces) {
    DType[] types = {DType.FLOAT64, DType.FLOAT64, DType.COMPLEX128, DType.INT64};
    return random(world, random, spaces, types[random.nextInt(types.length)]);
  }

  static Sample random(World world, Random random, List<Space> spaces, DType dtype) {
    Builder builder = new Builder(random, spaces);
    builder.symmetries();
    if (random.nextBoolean()) {
      builder.sectors();
    }
    if (random.nextInt(4) == 0) {
      builder.blocks();
    }
    Tensor dense = builder.entries(world, 0);
    dense =
        dtype.isComplex()
            ? Elementwise.complex(dense, builder.entries(world, 1))
            : dense.astype(dtype);
    dense = spread(dense, random);
    return new Sample(builder.description, builder.description.from(dense), dense);
  }

  /** Gives a dense tensor some distribution. */
  static Tensor spread(Tensor dense, Random random) {
    int ranks = dense.world().size();
    int axis = random.nextInt(dense.ndim());
    return switch (random.nextInt(4)) {
      case 0 -> dense.replicate();
      case 1 -> dense.resplit(axis);
      default -> {
        int rows = ranks == 4 ? 2 : ranks;
        Distribution whole =
            Distribution.replicated(Mesh.of("x", rows, "y", ranks / rows), dense.shape());
        yield dense.redistribute(whole.withCyclic(axis, 1 + random.nextInt(3), "x"));
      }
    };
  }

  /** Holds the types and shapes equal, and the entries within rounding. */
  static void assertSame(Tensor expected, Tensor actual, String what) {
    assertEquals(expected.dtype(), actual.dtype(), what);
    assertArrayEquals(expected.shape(), actual.shape(), what);
    NdArray wanted = TensorData.allGather(expected).astype(DType.COMPLEX128);
    NdArray got = TensorData.allGather(actual).astype(DType.COMPLEX128);
    assertClose(wanted.real().toDoubleArray(), got.real().toDoubleArray(), what);
    assertClose(wanted.imag().toDoubleArray(), got.imag().toDoubleArray(), what);
  }

  private static void assertClose(double[] wanted, double[] got, String what) {
    for (int i = 0; i < wanted.length; i++) {
      if (Double.compare(wanted[i], got[i]) != 0) {
        assertEquals(
            wanted[i],
            got[i],
            Double.isFinite(wanted[i]) ? 1e-11 * (1 + Math.abs(wanted[i])) : 0,
            what + ", entry " + i);
      }
    }
  }

  private static final class Builder {
    private final Random random;
    private final List<Space> spaces;
    private final long[] shape;
    private final List<Move> group = new ArrayList<>();
    private Predicate<long[]> conserved = _ -> true;
    private Predicate<long[]> listed = _ -> true;
    private Tiled description;

    Builder(Random random, List<Space> spaces) {
      this.random = random;
      this.spaces = spaces;
      this.shape = spaces.stream().mapToLong(Space::extent).toArray();
      this.description = Tiled.of(shape);
      group.add(swap(1, false));
    }

    private Move swap(int sign, boolean conjugates, int... pairs) {
      List<Integer> order = new ArrayList<>(IntStream.range(0, shape.length).boxed().toList());
      for (int i = 0; i < pairs.length; i += 2) {
        Collections.swap(order, pairs[i], pairs[i + 1]);
      }
      return new Move(order, sign, conjugates);
    }

    void symmetries() {
      List<Integer> axes = new ArrayList<>(IntStream.range(0, shape.length).boxed().toList());
      if (random.nextInt(3) == 0) {
        Collections.shuffle(axes, random);
      }
      int[] a = axes.stream().mapToInt(axis -> axis).toArray();
      int sign = random.nextBoolean() ? 1 : -1;
      int kind = random.nextInt(6);
      if (kind == 0 && alike(a, 0, 1) && alike(a, 1, 2)) {
        declare(
            sign > 0
                ? description.symmetric(a[0], a[1], a[2])
                : description.antisymmetric(a[0], a[1], a[2]),
            swap(sign, false, a[0], a[1]),
            swap(sign, false, a[1], a[2]));
      } else if (kind == 1 && alike(a, 0, 1)) {
        declare(description.hermitian(a[0], a[1]), swap(1, true, a[0], a[1]));
      } else if (kind < 5) {
        for (int i = 0; i < a.length; i += 2) {
          if (alike(a, i, i + 1)) {
            declare(
                sign > 0
                    ? description.symmetric(a[i], a[i + 1])
                    : description.antisymmetric(a[i], a[i + 1]),
                swap(sign, false, a[i], a[i + 1]));
          }
        }
        if (kind > 2 && alike(a, 0, 2) && alike(a, 1, 3)) {
          declare(
              kind == 3
                  ? description.pairExchange(a[0], a[1], a[2], a[3])
                  : description.hermitian(a[0], a[1], a[2], a[3]),
              swap(1, kind == 4, a[0], a[2], a[1], a[3]));
        }
      }
    }

    private boolean alike(int[] axes, int i, int j) {
      return j < axes.length && spaces.get(axes[i]).equals(spaces.get(axes[j]));
    }

    private void declare(Tiled declared, Move... moves) {
      description = declared;
      group.addAll(List.of(moves));
      for (int i = 0; i < group.size(); i++) {
        for (Move other : List.copyOf(group)) {
          Move product = group.get(i).then(other);
          if (!group.contains(product)) {
            group.add(product);
          }
        }
      }
    }

    void sectors() {
      int[] moduli =
          List.of(new int[] {0}, new int[] {0}, new int[] {3}, new int[] {0, 2})
              .get(random.nextInt(4));
      int[] total = Arrays.stream(moduli).map(_ -> random.nextInt(2)).toArray();
      int[] directions = new int[shape.length];
      for (int axis = 0; axis < shape.length; axis++) {
        directions[axis] = random.nextInt(3) == 0 ? -1 : 1;
        int[][] labels =
            spaces.get(axis).labels.stream()
                .map(label -> label.stream().limit(moduli.length).mapToInt(each -> each).toArray())
                .toArray(int[][]::new);
        description = description.sectors(axis, directions[axis], labels);
      }
      description = description.moduli(moduli).charge(total);
      conserved =
          index ->
              IntStream.range(0, moduli.length)
                  .allMatch(
                      place -> {
                        int excess =
                            IntStream.range(0, index.length)
                                    .map(
                                        axis ->
                                            directions[axis]
                                                * spaces
                                                    .get(axis)
                                                    .labels
                                                    .get((int) index[axis])
                                                    .get(place))
                                    .sum()
                                - total[place];
                        return moduli[place] == 0 ? excess == 0 : excess % moduli[place] == 0;
                      });
    }

    /** Cuts each axis in two, wherever chance has it. */
    void blocks() {
      long[] cuts = Arrays.stream(shape).map(extent -> 1 + random.nextLong(extent)).toArray();
      long[][] sizes = new long[shape.length][];
      Arrays.setAll(
          sizes,
          axis ->
              LongStream.of(cuts[axis], shape[axis] - cuts[axis])
                  .filter(size -> size > 0)
                  .toArray());
      int[][] blocks = new int[random.nextInt(5)][];
      Arrays.setAll(
          blocks,
          _ -> Arrays.stream(sizes).mapToInt(each -> random.nextInt(each.length)).toArray());
      description = description.blocks(sizes, blocks);
      listed =
          index ->
              Arrays.stream(blocks)
                  .anyMatch(
                      block ->
                          IntStream.range(0, block.length)
                              .allMatch(axis -> (index[axis] < cuts[axis]) == (block[axis] == 0)));
    }

    /** Sums noise over the group. Part 1 is the imaginary one. */
    Tensor entries(World world, int part) {
      long salt = random.nextLong();
      return world.fromFunction(
          index -> {
            double sum = 0;
            boolean inBlock = false;
            for (Move move : group) {
              long[] image = move.image(index);
              if (!conserved.test(image)) {
                return 0;
              }
              inBlock |= listed.test(image);
              int sign = part == 1 && move.conjugates ? -move.sign : move.sign;
              sum +=
                  sign * (double) (((Arrays.hashCode(image) + salt) * 0x9E3779B97F4A7C15L) >> 61);
            }
            return inBlock ? sum : 0;
          },
          shape);
    }
  }
}
