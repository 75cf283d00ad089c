package dev.tartan.array;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NdArrayTest {
  private static NdArray counting(long... shape) {
    long size = LongStream.of(shape).reduce(1, (a, b) -> a * b);
    return NdArray.of(LongStream.range(0, size).toArray(), shape);
  }

  /** Reads every element by its index, apart from any bulk copy. */
  private static long[] oneByOne(NdArray array) {
    long[] values = new long[(int) array.size()];
    for (int flat = 0; flat < values.length; flat++) {
      long[] index = new long[array.ndim()];
      long rest = flat;
      for (int axis = index.length - 1; axis >= 0; axis--) {
        index[axis] = rest % array.extent(axis);
        rest /= array.extent(axis);
      }
      values[flat] = array.getLong(index);
    }
    return values;
  }

  @Test
  void slicesFollowPython() {
    NdArray ten = counting(10);
    assertArrayEquals(new long[] {7, 8}, ten.slice(0, -3, -1).toLongArray());
    assertArrayEquals(new long[] {8, 5, 2}, ten.slice(0, 8, 0, -3).toLongArray());
    assertArrayEquals(new long[] {9, 5, 1}, ten.slice(0, 99, Long.MIN_VALUE, -4).toLongArray());
    assertArrayEquals(new long[] {0}, ten.slice(0, -99, 99, Long.MAX_VALUE).toLongArray());
    assertArrayEquals(new long[] {}, ten.slice(0, 5, 2).toLongArray());
    assertArrayEquals(new long[] {}, counting(0).slice(0, -1, Long.MIN_VALUE, -1).toLongArray());
  }

  @Test
  void viewsShareMemory() {
    NdArray matrix = counting(2, 3);
    matrix.transpose().select(0, -1).setLong(50, 1);
    assertArrayEquals(new long[] {0, 1, 2, 3, 4, 50}, matrix.toLongArray());
    assertArrayEquals(new long[] {0, 3, 1, 4, 2, 50}, matrix.transpose().toLongArray());
  }

  @Test
  void reshapeKeepsRowMajorOrderOfAnyView() {
    Random random = new Random(3);
    for (int round = 0; round < 2000; round++) {
      NdArray view = counting(random.longs(4, 1, 5).toArray());
      List<Integer> order = new ArrayList<>(IntStream.range(0, 4).boxed().toList());
      Collections.swap(order, random.nextInt(4), random.nextInt(4));
      view = view.transpose(order.stream().mapToInt(axis -> axis).toArray());
      view = view.slice(random.nextInt(4), 0, 9, 1 + random.nextInt(2));
      long[] shape = {1, 1, 1, 1};
      long rest = view.size();
      for (int factor = 2; rest > 1; factor++) {
        for (; rest % factor == 0; rest /= factor) {
          shape[random.nextInt(4)] *= factor;
        }
      }
      assertArrayEquals(oneByOne(view), oneByOne(view.reshape(shape)));
    }
  }

  @Test
  void reshapeOfEvenlySpacedElementsIsAView() {
    NdArray matrix = counting(4, 6);
    matrix.slice(1, 0, 6, 2).reshape(2, -1).setLong(-1, 1, 0);
    assertEquals(-1, matrix.getLong(2, 0));
  }

  @Test
  void copyingOntoAnOverlappingViewReadsTheOldValues() {
    NdArray values = counting(5);
    values.copyFrom(values.slice(0, -1, Long.MIN_VALUE, -1));
    assertArrayEquals(new long[] {4, 3, 2, 1, 0}, values.toLongArray());
  }

  @ParameterizedTest
  @EnumSource
  void everyTypeHoldsSmallNumbers(DType dtype) {
    NdArray array = NdArray.zeros(dtype, 3);
    array.setDouble(1, 1);
    array.setLong(100, 2);
    double[] expected = {0, 1, dtype == DType.BOOL ? 1 : 100};
    assertArrayEquals(expected, array.real().toDoubleArray());
  }

  @Test
  void complexPartsAreViews() {
    NdArray z = NdArray.of(new double[] {1, 2}).astype(DType.COMPLEX64);
    z.imag().fill(7);
    assertArrayEquals(new double[] {1, 2}, z.copy().real().toDoubleArray());
    assertArrayEquals(new double[] {7, 7}, z.copy().imag().toDoubleArray());
    assertThrows(IllegalArgumentException.class, z::toDoubleArray);
  }

  @Test
  void indicesPassTwoToThe31() {
    NdArray wide = counting(3).reshape(3, 1).broadcastTo(3, 1L << 33);
    assertEquals(3L << 33, wide.size());
    assertEquals(2, wide.getLong(2, (1L << 33) - 1));
  }

  @Test
  void misuseIsRefusedWithItsCause() {
    NdArray matrix = counting(2, 3);
    assertEquals(
        "index 3 is out of range for axis 1 of size 3",
        assertThrows(IndexOutOfBoundsException.class, () -> matrix.getLong(0, 3)).getMessage());
    assertEquals(
        "cannot reshape 6 elements into shape (4, -1)",
        assertThrows(IllegalArgumentException.class, () -> matrix.reshape(4, -1)).getMessage());
    assertThrows(IllegalArgumentException.class, () -> matrix.reshape(-1, -1));
    assertThrows(IllegalArgumentException.class, () -> matrix.transpose(0, 0));
    assertThrows(IllegalArgumentException.class, () -> NdArray.of(new int[5], 2, 3));
    assertThrows(IllegalArgumentException.class, () -> NdArray.zeros(DType.INT8, -1));
    assertThrows(UnsupportedOperationException.class, () -> matrix.asReadOnly().real().fill(1));
    String refusal =
        assertThrows(OutOfNativeMemoryException.class, () -> NdArray.zeros(DType.INT64, 1L << 47))
            .getMessage();
    assertTrue(refusal.contains("1125899906842624 bytes"), refusal);
  }
}
