package dev.tartan.array.internal;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gets blocks from the C library, or from the JDK where that lacks {@code aligned_alloc}. */
final class SystemMemory {
  private static final long CACHE_LINE = 64;
  static final long HUGE_PAGE = 2 << 20;
  private static final int MADV_DONTNEED = 4;
  private static final int MADV_HUGEPAGE = 14;

  /** Tests name a function that does not exist, to run as on a system without it. */
  private static final @Nullable MethodHandle ALIGNED_ALLOC =
      find(
          System.getProperty("tartan.internal.allocator", "aligned_alloc"),
          FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));

  private static final boolean HUGE_PAGES =
      ALIGNED_ALLOC != null && "Linux".equals(System.getProperty("os.name"));

  /** Linked on first use, since each handle costs a short job milliseconds. */
  private static final class Rare {
    static final MethodHandle FREE = link("free", FunctionDescriptor.ofVoid(JAVA_LONG));
    static final MethodHandle MADVISE =
        link("madvise", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));
  }

  private SystemMemory() {}

  /** Rounds a request up to a size class, wasting at most an eighth, so that blocks get reused. */
  static long capacityFor(long bytes) {
    long step = Math.max(CACHE_LINE, Long.highestOneBit(bytes) / 8);
    if (bytes >= 2 * HUGE_PAGE) {
      step = Math.clamp(step / 4, HUGE_PAGE / 4, 16 * HUGE_PAGE);
    }
    return Math.ceilDiv(bytes, step) * step;
  }

  /** Returns the address of a new block, or 0 if the system has none. */
  static long allocate(long capacity) {
    if (ALIGNED_ALLOC == null) {
      return ArenaBlocks.allocate(capacity, CACHE_LINE);
    }
    if (isMiddling(capacity)) {
      return HugeSlabs.take(capacity);
    }
    long alignment = isHuge(capacity) ? HUGE_PAGE : CACHE_LINE;
    try {
      long address =
          (long)
              ALIGNED_ALLOC.invokeExact(alignment, Math.ceilDiv(capacity, alignment) * alignment);
      if (address != 0 && isHuge(capacity)) {
        advise(address, capacity, MADV_HUGEPAGE);
      }
      return address;
    } catch (Throwable e) {
      throw new IllegalStateException("aligned_alloc failed", e);
    }
  }

  static void free(long address, long capacity) {
    if (ALIGNED_ALLOC == null) {
      ArenaBlocks.free(address);
      return;
    }
    try {
      if (isMiddling(capacity)) {
        HugeSlabs.give(address, capacity);
        return;
      }
      if (isHuge(capacity)) {
        // glibc keeps freed blocks of up to 32 MiB resident otherwise.
        advise(address, capacity, MADV_DONTNEED);
      }
      Rare.FREE.invokeExact(address);
    } catch (Throwable e) {
      throw new IllegalStateException("free failed", e);
    }
  }

  /** Gives a range's pages back to the system, and keeps its addresses. */
  static void discard(long address, long bytes) {
    try {
      advise(address, bytes, MADV_DONTNEED);
    } catch (Throwable e) {
      throw new IllegalStateException("madvise failed", e);
    }
  }

  private static boolean isMiddling(long capacity) {
    return HUGE_PAGES && capacity >= HugeSlabs.LEAST_CAPACITY && !isHuge(capacity);
  }

  private static boolean isHuge(long capacity) {
    return HUGE_PAGES && capacity >= 2 * HUGE_PAGE;
  }

  private static void advise(long address, long bytes, int advice) throws Throwable {
    // Advice is a hint: a kernel that refuses it only runs more slowly.
    int _ = (int) Rare.MADVISE.invokeExact(address, bytes, advice);
  }

  private static MethodHandle link(String name, FunctionDescriptor signature) {
    return Objects.requireNonNull(find(name, signature), name);
  }

  private static @Nullable MethodHandle find(String name, FunctionDescriptor signature) {
    Linker linker = Linker.nativeLinker();
    MemorySegment function = linker.defaultLookup().find(name).orElse(null);
    return function == null ? null : linker.downcallHandle(function, signature);
  }
}
