package dev.tartan.array.internal;

import static dev.tartan.array.DType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.NativeMemory;
import dev.tartan.array.OutOfNativeMemoryException;
import dev.tartan.testkit.Subprocess;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.ref.Reference;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
  private static final long MIB = 1 << 20;

  @ParameterizedTest
  @ValueSource(longs = {2, 2000})
  void aScopeReleasesWhatItDoesNotKeep(long size) {
    Strided kept;
    Strided view;
    try (MemoryScope outer = MemoryScope.open()) {
      try (MemoryScope inner = MemoryScope.open()) {
        kept = inner.keep(Strided.zeros(FLOAT64, size));
        view = Strided.zeros(FLOAT64, size).slice(0, 0, 1);
      }
      assertThrows(IllegalStateException.class, () -> view.getDouble(0));
      assertEquals(0, kept.getDouble(0));
      assertEquals(outer, kept.buffer().scope());
    }
    assertThrows(IllegalStateException.class, kept::toDoubleArray);
  }

  @Test
  void anArrayFreedEarlyLeavesWhatIsDerivedFromItAndStillNeeded() {
    Strided needed;
    try (MemoryScope scope = MemoryScope.open()) {
      Strided owner = Strided.zeros(FLOAT64, 100);
      Strided unneeded = Strided.zeros(FLOAT64, 100);
      needed = Strided.zeros(FLOAT64, 100);
      MemoryScope.keepWith(unneeded, owner);
      MemoryScope.keepWith(needed, unneeded);
      scope.free(owner, List.of(owner.buffer()));
      assertEquals(0, unneeded.getDouble(0));
      scope.free(owner, List.of(needed.buffer()));
      assertThrows(IllegalStateException.class, unneeded::toDoubleArray);
      assertEquals(0, needed.getDouble(0));
    }
    assertThrows(IllegalStateException.class, needed::toDoubleArray);
  }

  @Test
  void aReleasedBlockIsReusedUnlessPinned() {
    Strided first = Strided.empty(FLOAT64, 77_777);
    long address = first.address();
    Strided second;
    try (Buffer.Pin _ = first.buffer().pin()) {
      first.release();
      second = Strided.empty(FLOAT64, 77_777);
      assertNotEquals(address, second.address());
    }
    assertEquals(address, Strided.empty(FLOAT64, 77_777).address());
    second.release();
  }

  @Test
  void aSegmentKeepsItsBlockFromTheCollector() {
    MemorySegment slice = Strided.zeros(FLOAT64, 55_555).segment().asSlice(8);
    Collector.collect();
    NativeMemory.trim();
    Strided.empty(FLOAT64, 55_555).fill(1);
    assertEquals(0, slice.get(ValueLayout.JAVA_DOUBLE, 0));
  }

  @Test
  void theLimitRefusesOnlyWhatIsStillInUse() {
    Pool pool = new Pool(() -> 10 * MIB);
    Object owner = new Object();
    try {
      pool.lend(owner, 6 * MIB, false);
      for (int i = 0; i < 5; i++) {
        pool.lend(new Object(), 3 * MIB, false);
      }
      String message =
          assertThrows(
                  OutOfNativeMemoryException.class, () -> pool.lend(new Object(), 5 * MIB, false))
              .getMessage();
      assertTrue(message.contains("5242880 bytes") && message.contains("6291456 bytes"), message);
      assertTrue(pool.peakBytes() <= 10 * MIB);
    } finally {
      Reference.reachabilityFence(owner);
    }
  }

  /** Drops 20 GiB of arrays of many sizes beside an idle heap that never needs collecting. */
  static final class Dropper {
    private Dropper() {}

    static void main() {
      for (int i = 0; i < 500; i++) {
        Strided.empty(FLOAT64, (20 + i % 41) * MIB / 8);
      }
      System.out.print(NativeMemory.peakBytes() + NativeMemory.idleBytes());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-XX:-DisableExplicitGC", "-XX:+DisableExplicitGC", "-Xmn32m"})
  void droppedArraysNeedNoCleanUp(String flag) {
    String bytes = Subprocess.java(List.of("-Xms4g", flag), Dropper.class).run().succeeded().out();
    assertTrue(Long.parseLong(bytes) < 1200 * MIB, bytes);
  }

  @Test
  void sizesReadAsPeopleWriteThem() {
    assertEquals(512 * MIB, ByteSize.parse("512M"));
    assertEquals(1536 * MIB, ByteSize.parse("1.5 GiB"));
    assertEquals(4096, ByteSize.parse("4kb"));
    assertEquals(17, ByteSize.parse("17"));
    assertThrows(IllegalArgumentException.class, () -> ByteSize.parse("-4G"));
  }
}
