package dev.tartan.array.internal.index;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.DType;
import dev.tartan.array.NativeMemory;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TakeTest {
  private final SplittableRandom random = new SplittableRandom(5);

  @ParameterizedTest
  @EnumSource(names = {"BOOL", "INT32", "FLOAT64", "COMPLEX128"})
  void takesFromAnyView(DType dtype) {
    Strided whole = drawn(dtype == DType.BOOL ? 2 : 1 << 20, 17, 18, 34).astype(dtype);
    List<Strided> views =
        List.of(
            whole,
            whole.transpose(2, 0, 1),
            whole.slice(2, 1, 20),
            whole.slice(2, 33, 0, -2),
            whole.slice(0, 3, 4).broadcastTo(16, 18, 34),
            whole.select(1, 2).select(0, 1).slice(0, 0, 34, 2));
    for (Strided view : views) {
      for (int axis = 0; axis < view.ndim(); axis++) {
        for (long count : new long[] {0, 1, 2, 9}) {
          check(view, axis, count);
        }
      }
    }
  }

  @Test
  void aFewSlicesOfAViewCopyNothingElse() {
    Strided view = Strided.zeros(DType.FLOAT64, 1024, 1024).transpose(1, 0);
    NativeMemory.resetPeak();
    long before = NativeMemory.peakBytes();
    Take.slices(view, 0, drawn(1024, 3));
    assertTrue(NativeMemory.peakBytes() - before < view.byteSize() / 8);
  }

  @Test
  void refusesAnIndexOutsideAView() {
    Strided whole = Strided.zeros(DType.FLOAT64, 40, 40);
    for (Strided view : List.of(whole.transpose(1, 0), whole.slice(1, 0, 20))) {
      for (long index : new long[] {-1, 40}) {
        Strided list = Strided.scalar(DType.INT64, index).reshape(1);
        assertThrows(IndexOutOfBoundsException.class, () -> Take.slices(view, 0, list));
      }
    }
  }

  private void check(Strided view, int axis, long count) {
    Strided list =
        drawn(view.extent(axis), 2 * count).astype(DType.INT32).slice(0, 0, 2 * count, 2);
    assertTaken(view, axis, at -> list.getLong(at[axis]), count, Take.slices(view, axis, list));
    Strided each = drawn(view.extent(axis), Axes.splice(view.shape(), axis, axis + 1, count));
    assertTaken(view, axis, each::getLong, count, Take.alongAxis(view, axis, each));
  }

  private static void assertTaken(
      Strided view, int axis, ToLongFunction<long[]> index, long count, Strided taken) {
    long[] shape = Axes.splice(view.shape(), axis, axis + 1, count);
    assertEquals(Axes.format(shape), Axes.format(taken.shape()));
    Strided source = view.real();
    Strided result = taken.real();
    long[] at = new long[shape.length];
    for (long flat = 0; flat < taken.size(); flat++) {
      long rest = flat;
      for (int each = shape.length - 1; each >= 0; each--) {
        at[each] = rest % shape[each];
        rest /= shape[each];
      }
      long[] from = Axes.splice(at, axis, axis + 1, index.applyAsLong(at));
      assertEquals(source.getDouble(from), result.getDouble(at));
    }
  }

  private Strided drawn(long bound, long... shape) {
    return Strided.of(NdArray.of(random.longs(Axes.size(shape), 0, bound).toArray(), shape));
  }
}
