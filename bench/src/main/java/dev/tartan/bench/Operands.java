package dev.tartan.bench;

import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import java.util.Arrays;

/** The inputs and the checksum of the dense suites; suites/_operands.py has the same. */
final class Operands {
  private Operands() {}

  /** Values in (0, 1) that vary along every axis, split along the first. */
  static Tensor operand(World world, DType dtype, long... shape) {
    long[] column = new long[shape.length];
    Arrays.fill(column, 1);
    column[0] = shape[0];
    long[] slab = Arrays.copyOfRange(shape, 1, shape.length);
    double[] values = new double[(int) Arrays.stream(slab).reduce(1, (x, y) -> x * y)];
    Arrays.setAll(values, i -> (1 + i % 7) / 16.0);
    Tensor first = world.split(0).fromFunction(at -> (double) (1 + at[0] % 5) / 16, column);
    return first.astype(dtype).add(world.replicated().of(values, slab).astype(dtype));
  }

  /** As {@code noise} in peers/npbench.py, split along the first axis. */
  static Tensor noise(World world, int seed, DType dtype, long... shape) {
    long[] column = new long[shape.length];
    Arrays.fill(column, 1);
    column[0] = shape[0];
    long[] slab = Arrays.copyOfRange(shape, 1, shape.length);
    Tensor first = half(world.split(0).arange(shape[0]), 7919, seed);
    long size = Arrays.stream(slab).reduce(1, (x, y) -> x * y);
    Tensor rest = half(world.replicated().arange(size), 3571, seed);
    return first.astype(dtype).reshape(column).add(rest.astype(dtype).reshape(slab));
  }

  private static Tensor half(Tensor counting, long factor, long seed) {
    return Elementwise.remainder(counting.mul(factor).add(seed * 104729), 10007).div(20014);
  }

  /** Unlike the sum of everything, this changes if the axes are mixed up. */
  static double secondSlab(Tensor result) {
    return Indexing.get(result, Index.at(1)).astype(DType.FLOAT64).sum().toDouble();
  }
}
