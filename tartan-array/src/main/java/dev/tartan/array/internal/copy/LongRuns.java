package dev.tartan.array.internal.copy;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tartan.array.internal.Raw;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

/**
 * Copies runs with the C library's {@code memcpy}. Unlike the JVM's copy, it uses the processor's
 * string instruction where that is quick, which does not read the lines that it overwrites.
 */
final class LongRuns implements Tile {
  /** Shorter runs gain nothing, and for longer ones the JVM bypasses the cache. */
  private static final long SHORTEST = 8 << 10;

  private static final long LONGEST = 2 << 20;

  /** A smaller copy does not repay linking the function. */
  private static final long LEAST_TOTAL = 4 << 20;

  /** Between addresses that are aligned differently, some processors take twice as long. */
  private static final int ALIGNMENT = 32;

  /** Linked when the first tile runs. */
  private static final class Library {
    static final MethodHandle MEMCPY =
        Linker.nativeLinker()
            .downcallHandle(
                Linker.nativeLinker().defaultLookup().findOrThrow("memcpy"),
                FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, JAVA_LONG));
  }

  private final long bytes;
  private final long[] from;
  private final long[] to;

  LongRuns(long bytes, long[] from, long[] to) {
    this.bytes = bytes;
    this.from = from;
    this.to = to;
  }

  static boolean suit(long runBytes, long totalBytes) {
    return runBytes >= SHORTEST && runBytes <= LONGEST && totalBytes >= LEAST_TOTAL;
  }

  @Override
  public void copy(long source, long target) {
    try {
      for (int i = 0; i < from.length; i++) {
        long in = source + from[i];
        long out = target + to[i];
        if ((out - in) % ALIGNMENT == 0) {
          Library.MEMCPY.invokeExact(out, in, bytes);
        } else {
          Raw.copy(in, out, bytes);
        }
      }
    } catch (Throwable e) {
      throw new IllegalStateException("memcpy failed", e);
    }
  }
}
