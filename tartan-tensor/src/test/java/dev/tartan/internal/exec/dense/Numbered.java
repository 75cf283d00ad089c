package dev.tartan.internal.exec.dense;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.WorldHandle;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.IndexRuns;
import dev.tartan.layout.Mesh;
import dev.tartan.layout.internal.Distributions;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Tensors whose elements are their own row-major positions, made and checked without moves. */
final class Numbered {
  private Numbered() {}

  static Tensor tensor(World world, Distribution d) {
    return tensor(world, d, DType.INT64);
  }

  static Tensor tensor(World world, Distribution d, DType dtype) {
    long[] shape = d.shape();
    long[] values = shard(d, world.rank(), index -> position(shape, index));
    Strided shard = Strided.empty(dtype, d.localShape(world.rank()));
    shard.copyFrom(NdArray.of(values).reshape(shard.shape()));
    return TensorHandle.tensor(new DenseShard(WorldHandle.ranks(world), d, shard));
  }

  static void check(Tensor tensor) {
    long[] shape = tensor.shape();
    check(tensor, index -> position(shape, index));
  }

  static void check(Tensor tensor, ToLongFunction<long[]> expected) {
    assertArrayEquals(
        shard(tensor.distribution(), tensor.world().rank(), expected),
        tensor.toDense().local().real().toLongArray(),
        tensor::toString);
  }

  static long position(long[] shape, long... index) {
    long position = 0;
    for (int axis = 0; axis < shape.length; axis++) {
      position = position * shape[axis] + index[axis];
    }
    return position;
  }

  static long[] shard(Distribution d, int rank, ToLongFunction<long[]> value) {
    List<IndexRuns> indices = Distributions.indices(d, rank);
    long[] values = new long[(int) Axes.size(d.localShape(rank))];
    long[] index = new long[d.ndim()];
    for (int i = 0; i < values.length; i++) {
      long rest = i;
      for (int axis = index.length - 1; axis >= 0; axis--) {
        index[axis] = indices.get(axis).global(rest % indices.get(axis).size());
        rest /= indices.get(axis).size();
      }
      values[i] = value.applyAsLong(index);
    }
    return values;
  }

  /** Each axis of a random mesh cuts a random tensor axis, or none, in a random way. */
  static Distribution anywhere(SplittableRandom random, int ranks, long... shape) {
    int x = divisor(random, ranks);
    int y = divisor(random, ranks / x);
    Distribution d = Distribution.replicated(Mesh.of("x", x, "y", y, "z", ranks / x / y), shape);
    List<List<String>> over = new ArrayList<>();
    IntStream.rangeClosed(0, shape.length).forEach(_ -> over.add(new ArrayList<>()));
    for (String name : d.mesh().names()) {
      List<String> names = over.get(random.nextInt(over.size()));
      names.add(random.nextInt(names.size() + 1), name);
    }
    for (int axis = 0; axis < shape.length; axis++) {
      String[] names = over.get(axis).toArray(String[]::new);
      d = d.withBlocks(axis, names);
      int parts = d.placement(axis).parts();
      long[] cuts = random.longs(parts + 1, 0, shape[axis] + 1).sorted().toArray();
      cuts[0] = 0;
      cuts[parts] = shape[axis];
      d =
          switch (random.nextInt(3)) {
            case 0 -> d;
            case 1 -> d.withBlocks(axis, cuts, names);
            default -> d.withCyclic(axis, 1 + random.nextInt(4), names);
          };
    }
    return d;
  }

  private static int divisor(SplittableRandom random, int number) {
    int[] divisors = IntStream.rangeClosed(1, number).filter(n -> number % n == 0).toArray();
    return divisors[random.nextInt(divisors.length)];
  }
}
