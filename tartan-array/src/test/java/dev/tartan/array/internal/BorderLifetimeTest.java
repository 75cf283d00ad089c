package dev.tartan.array.internal;

import static dev.tartan.array.DType.FLOAT64;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.NativeMemory;
import dev.tartan.array.NdArray;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Neither side of the border can read memory that the other has freed. */
class BorderLifetimeTest {
  @Test
  void everyUseOfAClosedArenaThrows() {
    NdArray array;
    MemorySegment memory;
    try (Arena arena = Arena.ofShared()) {
      memory = arena.allocate(JAVA_DOUBLE, 4);
      array = NdArray.wrap(memory, FLOAT64);
    }
    for (Executable use :
        List.<Executable>of(
            () -> array.getDouble(0),
            () -> array.setLong(1, 0),
            () -> array.fill(1),
            () -> NdArray.zeros(FLOAT64, 4).copyFrom(array),
            () -> NdArray.wrap(memory, FLOAT64),
            array::toDoubleArray,
            array::asSegment)) {
      assertTrue(assertThrows(IllegalStateException.class, use).getMessage().contains("arena"));
    }
  }

  @Test
  void holdsAndPinsKeepAnArenaOpenUntilTheLastOneEnds() throws InterruptedException {
    try (Arena arena = Arena.ofShared()) {
      Buffer buffer = Wrapping.wrap(arena.allocate(JAVA_DOUBLE, 4), FLOAT64).buffer();
      Thread.currentThread().interrupt();
      buffer.hold();
      assertTrue(Thread.interrupted());
      Buffer.Pin pin = buffer.pin();
      buffer.letGo();
      assertThrows(IllegalStateException.class, arena::close);
      Thread.ofVirtual().start(pin::close).join();
    }
  }

  @Test
  @SuppressWarnings("MustBeClosedChecker") // The test is about when it can be closed.
  void closingAnArenaUnderAKernelIsAnException() throws Exception {
    for (int round = 0; round < 3; round++) {
      Arena arena = Arena.ofShared();
      // So large that freeing unmaps it, and a late read would crash.
      NdArray array = NdArray.wrap(arena.allocate(JAVA_DOUBLE, 5 << 20), FLOAT64, 1024, 5120);
      array.setDouble(3, -1, -1);
      CountDownLatch running = new CountDownLatch(1);
      Executable loop =
          () -> {
            while (true) {
              running.countDown();
              assertEquals(3, array.transpose().copy().getDouble(-1, -1));
              Thread.sleep(2);
            }
          };
      var reader = new FutureTask<>(() -> assertThrows(IllegalStateException.class, loop));
      Thread.ofPlatform().start(reader);
      running.await();
      Thread.sleep(3L * round);
      while (arena.scope().isAlive()) {
        try {
          arena.close();
        } catch (IllegalStateException inUse) {
          Thread.sleep(1);
        }
      }
      reader.get();
    }
  }

  @Test
  void aSegmentEndsWithItsScope() {
    for (int length : new int[] {2, 5000}) {
      MemorySegment freed;
      MemorySegment kept;
      try (MemoryScope scope = MemoryScope.openForUser()) {
        freed = Strided.zeros(FLOAT64, length).asSegment().asSlice(8);
        Strided array = Strided.zeros(FLOAT64, length);
        array.fill(5);
        kept = array.asSegment();
        scope.keep(array);
      }
      assertThrows(IllegalStateException.class, () -> freed.get(JAVA_DOUBLE, 0));
      assertThrows(IllegalStateException.class, () -> freed.asByteBuffer().get(0));
      assertEquals(5, kept.get(JAVA_DOUBLE, 8));
      assertTrue(kept.isReadOnly());
    }
  }

  @Test
  void aSegmentInUseKeepsItsBlockPastItsScope() {
    MemorySegment segment;
    Buffer.Pin inUse;
    try (MemoryScope _ = MemoryScope.openForUser()) {
      Strided array = Strided.zeros(FLOAT64, 5000);
      array.fill(5);
      segment = array.asSegment();
      inUse = Wrapping.wrap(segment, FLOAT64).buffer().pin();
    }
    inUse.close();
    assertNotEquals(segment.address(), Strided.zeros(FLOAT64, 5000).address());
    NativeMemory.trim();
    assertEquals(5, segment.getAtIndex(JAVA_DOUBLE, 4999));
  }

  @Test
  void aSegmentAloneKeepsItsMemoryAndNoLonger() {
    NativeMemory.trim();
    long before = NativeMemory.liveBytes();
    try (MemoryScope _ = MemoryScope.openForUser()) {
      MemorySegment[] segment = {Strided.empty(FLOAT64, 1 << 23).asSegment().asSlice(8)};
      NativeMemory.trim();
      assertTrue(NativeMemory.liveBytes() - before > 1 << 25);
      segment[0] = null;
      NativeMemory.trim();
      assertTrue(NativeMemory.liveBytes() - before < 1 << 25);
    }
  }

  @Test
  void aStridedViewGivesItsElementsInOrder() {
    NdArray array = NdArray.of(new double[] {1, 2, 3, 4}, 2, 2).transpose();
    assertArrayEquals(new double[] {1, 3, 2, 4}, array.asSegment().toArray(JAVA_DOUBLE));
  }
}
