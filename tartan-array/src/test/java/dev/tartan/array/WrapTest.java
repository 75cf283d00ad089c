package dev.tartan.array;

import static dev.tartan.array.DType.BOOL;
import static dev.tartan.array.DType.COMPLEX64;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT32;
import static dev.tartan.array.DType.UINT8;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class WrapTest {
  private static MemorySegment counting(int count) {
    return Arena.ofAuto().allocateFrom(JAVA_INT, IntStream.range(0, count).toArray());
  }

  private static void assertRefused(String cause, Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.contains(cause), message);
  }

  @Test
  void writesShowOnBothSides() {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment memory = arena.allocate(JAVA_DOUBLE, 6);
      NdArray array = NdArray.wrap(memory, FLOAT64, 2, 3);
      array.select(0, 0).fill(2);
      array.setDouble(2.5, 1, 0);
      array.setLong(4, 1, 1);
      memory.setAtIndex(JAVA_DOUBLE, 5, 7.5);
      assertArrayEquals(new double[] {2, 2, 2, 2.5, 4, 7.5}, memory.toArray(JAVA_DOUBLE));
      assertEquals(7.5, array.getDouble(-1, -1));
      assertEquals(7, array.getLong(1, 2));
      assertEquals(memory.address() + 24, array.select(0, 1).asSegment().address());
    }
  }

  @Test
  void anyStridesGiveTheirElementsOrAreOutOfBounds() {
    MemorySegment memory = counting(60);
    Random random = new Random(1);
    for (int trial = 0; trial < 2000; trial++) {
      long[] shape = random.longs(3, 1, 5).toArray();
      long[] strides = random.longs(3, -9, 10).toArray();
      long offset = random.nextLong(-2, 62);
      long[] wanted = new long[(int) (shape[0] * shape[1] * shape[2])];
      Arrays.setAll(
          wanted,
          i ->
              offset
                  + i / (shape[1] * shape[2]) * strides[0]
                  + i / shape[2] % shape[1] * strides[1]
                  + i % shape[2] * strides[2]);
      if (Arrays.stream(wanted).allMatch(at -> at >= 0 && at < 60)) {
        NdArray array = NdArray.wrap(memory, INT32, shape, strides, offset);
        assertArrayEquals(wanted, array.toLongArray());
        assertArrayEquals(wanted, array.copy().toLongArray());
        assertTrue(array.isReadOnly() || Arrays.stream(wanted).distinct().count() == wanted.length);
      } else {
        assertThrows(
            IndexOutOfBoundsException.class,
            () -> NdArray.wrap(memory, INT32, shape, strides, offset));
      }
    }
    assertFalse(NdArray.wrap(memory, INT32, new long[] {3, 4}, new long[] {1, 5}, 0).isReadOnly());
    for (long huge : new long[] {1L << 62, Long.MIN_VALUE, Long.MAX_VALUE}) {
      assertThrows(
          IndexOutOfBoundsException.class,
          () -> NdArray.wrap(memory, INT32, new long[] {5}, new long[] {huge}, 0));
    }
    assertArrayEquals(new int[0], NdArray.wrap(MemorySegment.NULL, INT32, 0, 3).toIntArray());
  }

  @Test
  void unfitMemoryIsRefused() {
    assertRefused("heap", () -> NdArray.wrap(MemorySegment.ofArray(new int[2]), INT32));
    assertRefused("aligned", () -> NdArray.wrap(counting(4).asSlice(2), INT32, 2));
    assertRefused("whole number", () -> NdArray.wrap(counting(3), FLOAT64));
    assertRefused("0 or 1", () -> NdArray.wrap(counting(3), BOOL));
    assertRefused("direct", () -> NdArray.wrap(ByteBuffer.allocate(8), UINT8));
    try (Arena arena = Arena.ofConfined()) {
      assertRefused("Arena.ofShared()", () -> NdArray.wrap(arena.allocate(8), UINT8));
    }
  }

  @Test
  void buffersKeepTheirWindowTypeAndOrder() {
    ByteBuffer bytes = ByteBuffer.allocateDirect(16).order(ByteOrder.nativeOrder());
    bytes.asFloatBuffer().put(new float[] {1, 2, 3, 4});
    NdArray middle = NdArray.wrap(bytes.asFloatBuffer().position(1).limit(3), FLOAT32);
    assertArrayEquals(new float[] {2, 3}, middle.toFloatArray());
    NdArray complex = NdArray.wrap(bytes.asFloatBuffer(), COMPLEX64);
    assertArrayEquals(new float[] {2, 4}, complex.imag().toFloatArray());
    NdArray reversed = NdArray.wrap(bytes, FLOAT32, new long[] {2}, new long[] {-2}, 3);
    assertArrayEquals(new float[] {4, 2}, reversed.toFloatArray());
    assertTrue(NdArray.wrap(bytes.asFloatBuffer().asReadOnlyBuffer(), FLOAT32).isReadOnly());
    assertRefused("holds FLOAT32", () -> NdArray.wrap(bytes.asFloatBuffer(), INT32));
    bytes.order(ByteOrder.BIG_ENDIAN);
    assertRefused("BIG_ENDIAN", () -> NdArray.wrap(bytes, FLOAT32));
    assertRefused("BIG_ENDIAN", () -> NdArray.wrap(bytes.asFloatBuffer(), FLOAT32));
    assertEquals(16, NdArray.wrap(bytes, UINT8).size());
  }

  @Test
  void twoWrapsOfOneMemoryMayOverlapInACopy() {
    MemorySegment memory = counting(5000);
    NdArray.wrap(memory, INT32)
        .copyFrom(NdArray.wrap(memory, INT32, new long[] {5000}, new long[] {-1}, 4999));
    assertArrayEquals(
        IntStream.range(0, 5000).map(i -> 4999 - i).toArray(), memory.toArray(JAVA_INT));
  }

  @Test
  void aMappedFileOfFourGibibytesIsUncountedAndStaysReadOnly(@TempDir Path folder)
      throws IOException {
    long size = 4L << 30;
    try (var file = new RandomAccessFile(folder.resolve("sparse").toFile(), "rw");
        Arena arena = Arena.ofShared()) {
      file.seek(size - 1);
      file.write(9);
      MemorySegment memory = file.getChannel().map(FileChannel.MapMode.READ_ONLY, 0, size, arena);
      long before = NativeMemory.liveBytes();
      NdArray array = NdArray.wrap(memory, UINT8, 4, 1 << 30);
      assertTrue(NativeMemory.liveBytes() - before < 1 << 30);
      assertArrayEquals(new int[] {0, 0, 0, 9}, array.select(1, -1).toIntArray());
      assertEquals(9, array.asSegment().get(JAVA_BYTE, size - 1));
      assertThrows(UnsupportedOperationException.class, () -> array.transpose().fill(1));
      assertThrows(UnsupportedOperationException.class, () -> array.setLong(1, 0, 0));
    }
  }
}
