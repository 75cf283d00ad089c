package dev.tartan.array.internal.sparse;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Strided;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Blocks as maps from coordinates to values, which is what the oracles work on. */
final class EntryMaps {
  private EntryMaps() {}

  /** Up to {@code count} entries from 0 to 3 at random positions, in random order. */
  static Map<List<Long>, Double> random(Random random, long[] shape, int count) {
    Map<List<Long>, Double> entries = new LinkedHashMap<>();
    for (int i = 0; i < count && AxisLists.product(shape) > 0; i++) {
      entries.put(
          Arrays.stream(shape).map(random::nextLong).boxed().toList(), (double) random.nextInt(4));
    }
    return entries;
  }

  static Tuples tuples(long[] shape, List<List<Long>> positions) {
    List<Indices> axes = new ArrayList<>();
    for (int axis : AxisLists.range(0, shape.length)) {
      axes.add(
          Indices.compute(positions.size(), shape[axis], i -> positions.get((int) i).get(axis)));
    }
    return new Tuples(shape, axes, positions.size());
  }

  static SparseBlock block(Map<List<Long>, Double> entries, long[] shape, DType dtype) {
    double[] values = entries.values().stream().mapToDouble(value -> value).toArray();
    return SparseBlocks.of(
        tuples(shape, List.copyOf(entries.keySet())), Strided.of(NdArray.of(values)).as(dtype));
  }

  /** A block's entries, having checked that they are distinct and in row-major order. */
  static Map<List<Long>, Double> of(SparseBlock block) {
    Map<List<Long>, Double> entries = new LinkedHashMap<>();
    double[] values = block.values().real().toDoubleArray();
    long[] previous = null;
    for (int i = 0; i < values.length; i++) {
      long[] position = block.tuples().get(i);
      assertTrue(previous == null || Arrays.compare(previous, position) < 0, "entries in order");
      entries.put(Arrays.stream(position).boxed().toList(), values[i]);
      previous = position;
    }
    return entries;
  }

  /** Every position of a shape, in row-major order. */
  static List<List<Long>> positions(long[] shape) {
    List<List<Long>> positions = List.of(List.of());
    for (long extent : shape) {
      List<List<Long>> longer = new ArrayList<>();
      for (List<Long> prefix : positions) {
        for (long index = 0; index < extent; index++) {
          List<Long> position = new ArrayList<>(prefix);
          position.add(index);
          longer.add(position);
        }
      }
      positions = longer;
    }
    return positions;
  }
}
