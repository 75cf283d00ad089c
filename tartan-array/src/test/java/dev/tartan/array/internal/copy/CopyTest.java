package dev.tartan.array.internal.copy;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares whole target buffers, so that a write between or beyond the elements shows too. */
public final class CopyTest {
  private static final long[] EXTENTS = {1, 2, 3, 4, 7, 8, 16, 17, 33, 70, 300};

  @ParameterizedTest
  @EnumSource(names = {"INT8", "INT16", "FLOAT32", "FLOAT64", "COMPLEX128"})
  void copiesBetweenAnyTwoLayouts(DType dtype) {
    withAndWithoutSimd(() -> checkRandomLayouts(dtype, 60));
  }

  private static void withAndWithoutSimd(Runnable checks) {
    for (boolean simd : new boolean[] {true, false}) {
      SimdTransposer.ALL.forEach(kernel -> kernel.warmup.force(simd));
      checks.run();
    }
  }

  /** For JVMs with other vector widths. */
  public static void checkSimdKernels() {
    for (DType dtype : List.of(DType.INT8, DType.INT16, DType.FLOAT32)) {
      Strided transposed = Strided.empty(dtype, 37, 70).transpose();
      withAndWithoutSimd(() -> check(transposed, Strided.zeros(dtype, 70, 37), new Random(5)));
    }
  }

  private static void checkRandomLayouts(DType dtype, int cases) {
    Random random = new Random(dtype.byteSize());
    for (int i = 0; i < cases; i++) {
      long[] shape = new long[random.nextInt(6)];
      long room = 20_000;
      for (int axis = 0; axis < shape.length; axis++) {
        shape[axis] = Math.min(room, EXTENTS[random.nextInt(EXTENTS.length)]);
        room /= shape[axis];
      }
      check(RandomViews.of(random, dtype, shape), RandomViews.of(random, dtype, shape), random);
    }
  }

  @Test
  void largeCopiesAreSplitOverThreadsAndRaggedTiles() {
    Random random = new Random(1);
    Strided matrix = Strided.empty(DType.FLOAT64, 523, 301);
    check(matrix.transpose(1, 0), Strided.zeros(DType.FLOAT64, 301, 523), random);
    check(matrix, Strided.zeros(DType.FLOAT64, 523, 301), random);
    check(matrix.slice(1, 3, 290), Strided.zeros(DType.FLOAT64, 523, 287), random);
  }

  @ParameterizedTest
  @EnumSource(names = {"INT8", "INT16", "FLOAT32", "FLOAT64", "COMPLEX128"})
  void largePermutationsGoThroughABuffer(DType dtype) {
    long rows = 1301 / dtype.byteSize();
    Random random = new Random(4);
    for (long[] shape : new long[][] {{rows, 1, 1067}, {rows, 97, 11}, {9, 1067, rows / 9}}) {
      Strided reversed = Strided.empty(dtype, shape).transpose();
      withAndWithoutSimd(() -> check(reversed, Strided.zeros(dtype, reversed.shape()), random));
    }
  }

  @Test
  void longRunsOfALargeCopyGoThroughTheCLibrary() {
    Strided wide = Strided.empty(DType.COMPLEX128, 400, 701).slice(1, 3, 690);
    check(wide, Strided.zeros(DType.COMPLEX128, 400, 690).slice(1, 1, 688), new Random(6));
  }

  @Test
  void reversesManyShortAxes() {
    long[] qubits = new long[14];
    Arrays.fill(qubits, 2);
    Strided state = Strided.empty(DType.COMPLEX64, qubits);
    check(state.transpose(), Strided.zeros(DType.COMPLEX64, qubits), new Random(2));
  }

  @Test
  void repeatsABroadcastSource() {
    Strided column = Strided.empty(DType.INT32, 70, 1).broadcastTo(3, 70, 90);
    check(column, Strided.zeros(DType.INT32, 3, 70, 90), new Random(3));
  }

  @Test
  void anEmptyCopyWritesNothing() {
    Strided whole = Strided.zeros(DType.INT64, 4, 4);
    Copy.copy(Strided.empty(DType.INT64, 0, 4), whole.slice(0, 2, 2));
    assertEquals(-1, whole.segment().mismatch(Strided.zeros(DType.INT64, 16).segment()));
  }

  @Test
  void refusesAnotherShapeOrType() {
    Strided source = Strided.zeros(DType.INT32, 2, 3);
    assertThrows(
        IllegalArgumentException.class, () -> Copy.copy(source, Strided.empty(DType.INT32, 3, 2)));
    assertThrows(
        IllegalArgumentException.class, () -> Copy.copy(source, Strided.empty(DType.INT8, 2, 3)));
  }

  private static void check(Strided source, Strided target, Random random) {
    byte[] input = new byte[(int) source.buffer().byteSize()];
    random.nextBytes(input);
    source.buffer().segment().copyFrom(MemorySegment.ofArray(input));
    byte[] expected = new byte[(int) target.buffer().byteSize()];
    int bytes = source.dtype().byteSize();
    for (long i = 0; i < source.size(); i++) {
      int from = (int) source.layout().positionOfFlat(i) * bytes;
      System.arraycopy(
          input, from, expected, (int) target.layout().positionOfFlat(i) * bytes, bytes);
    }
    Copy.copy(source, target);
    assertArrayEquals(
        expected,
        target.buffer().segment().toArray(JAVA_BYTE),
        () -> source.layout() + " into " + target.layout());
  }
}
