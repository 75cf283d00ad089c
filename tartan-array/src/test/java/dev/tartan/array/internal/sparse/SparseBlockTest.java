package dev.tartan.array.internal.sparse;

import static dev.tartan.array.DType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.DType;
import dev.tartan.array.Duplicates;
import dev.tartan.array.Monoid;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SparseBlockTest {
  private static final long[] HUGE = {1L << 40, 3, Long.MAX_VALUE, 1L << 31, 1, 1000};

  private final Random random = new Random(2);

  @ParameterizedTest
  @EnumSource(names = {"SUM", "MIN", "MAX", "FIRST", "LAST"})
  void duplicatesFollowTheRule(Duplicates rule) {
    BinaryOperator<Double> combine =
        switch (rule) {
          case SUM -> Double::sum;
          case MIN -> Math::min;
          case MAX -> Math::max;
          case FIRST -> (earlier, _) -> earlier;
          case LAST, REFUSE -> (_, later) -> later;
        };
    for (long[] shape : List.of(new long[0], new long[] {7}, new long[] {300, 200}, HUGE)) {
      List<List<Long>> distinct = List.copyOf(EntryMaps.random(random, shape, 20_000).keySet());
      List<List<Long>> positions = new ArrayList<>();
      double[] values = random.ints(40_000, -9, 9).asDoubleStream().toArray();
      Map<List<Long>, Double> expected = new HashMap<>();
      for (double value : values) {
        positions.add(distinct.get(random.nextInt(distinct.size())));
        expected.merge(positions.getLast(), value, combine);
      }
      Tuples tuples = EntryMaps.tuples(shape, positions);
      assertEquals(
          expected, EntryMaps.of(SparseBlocks.of(tuples, Strided.of(NdArray.of(values)), rule)));
    }
  }

  @Test
  void aRefusedDuplicateIsNamed() {
    Tuples tuples =
        EntryMaps.tuples(
            new long[] {5, 5}, List.of(List.of(3L, 1L), List.of(0L, 0L), List.of(3L, 1L)));
    Exception refusal =
        assertThrows(
            IllegalArgumentException.class,
            () -> SparseBlocks.of(tuples, Strided.zeros(FLOAT64, 3), Duplicates.REFUSE));
    assertTrue(refusal.getMessage().contains("[3, 1] is given 2 times"), refusal.getMessage());
  }

  @ParameterizedTest
  @EnumSource
  void everyTypeSurvivesADenseRoundTrip(DType dtype) {
    long[] shape = {4, 5, 6};
    SparseBlock block = EntryMaps.block(EntryMaps.random(random, shape, 50), shape, dtype);
    Map<List<Long>, Double> expected = EntryMaps.of(block);
    expected.values().removeIf(value -> value == 1);
    Scalar one = Scalar.of(dtype, 1L);
    assertEquals(expected, EntryMaps.of(SparseBlocks.fromDense(block.toDense(one), one)));
  }

  @Test
  void mergesUnionsAndSlicesEqualThoseOfMaps() {
    long[] shape = {400, 300};
    Map<List<Long>, Double> first = EntryMaps.random(random, shape, 30_000);
    Map<List<Long>, Double> second = EntryMaps.random(random, shape, 20_000);
    SparseBlock a = EntryMaps.block(first, shape, FLOAT64);
    SparseBlock b = EntryMaps.block(second, shape, FLOAT64);
    second.forEach((position, value) -> first.merge(position, value, Double::sum));
    SparseBlock merged = SparseBlocks.merge(List.of(a, b), Monoid.SUM);
    assertEquals(first, EntryMaps.of(merged));
    Pattern union = Patterns.union(a.pattern(), b.pattern());
    assertEquals(first, EntryMaps.of(new SparseBlock(union, merged.values())));
    for (int axis = 0; axis < 2; axis++) {
      List<SparseBlock> parts =
          List.of(merged.slice(axis, 0, 77), merged.slice(axis, 77, shape[axis]));
      assertEquals(first, EntryMaps.of(SparseBlocks.concat(parts, axis)));
    }
  }

  @Test
  void aTransposeOutlivesTheScopeThatAskedForItAndEndsWithItsBlock() {
    SparseBlock block;
    SparseBlock transposed;
    try (MemoryScope _ = MemoryScope.open()) {
      block = EntryMaps.block(EntryMaps.random(random, HUGE, 500), HUGE, FLOAT64);
      try (MemoryScope _ = MemoryScope.open()) {
        transposed = block.transposed(5, 4, 3, 2, 1, 0);
      }
      assertSame(transposed.values(), block.transposed(5, 4, 3, 2, 1, 0).values());
      Map<List<Long>, Double> expected = new HashMap<>();
      EntryMaps.of(block).forEach((position, value) -> expected.put(position.reversed(), value));
      assertEquals(expected, EntryMaps.of(transposed));
    }
    assertThrows(IllegalStateException.class, transposed::values);
    assertThrows(IllegalStateException.class, () -> block.transposed(5, 4, 3, 2, 1, 0));
  }
}
