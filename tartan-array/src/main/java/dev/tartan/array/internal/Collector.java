package dev.tartan.array.internal;

import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** Runs a garbage collection, since dropped arrays are found no other way. */
final class Collector {
  private static final int FILLER_BYTES = 128 << 10;
  private static final long MIN_FILLING = 48L << 20;

  /** What a young collection may cost in filler: far less than tracing the heap would. */
  private static volatile long fillingAllowed = MIN_FILLING;

  /** The most filler that has been in vain. */
  private static volatile long fillingWasted;

  @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the allocation.
  private static volatile byte @Nullable [] filler;

  private Collector() {}

  /** Collects the whole heap. */
  static void collect() {
    WeakReference<Object> witness = new WeakReference<>(new Object());
    System.gc();
    if (!witness.refersTo(null)) {
      collectDespiteDisableExplicitGc();
    }
    Runtime runtime = Runtime.getRuntime();
    fillingAllowed = Math.max(MIN_FILLING, runtime.totalMemory() - runtime.freeMemory());
  }

  /**
   * Tries to bring on a young collection, which finds a loop's temporaries without tracing the rest
   * of the heap, and returns whether one ran. Java has no call for it, so this fills the young
   * generation with garbage, and gives up for good on one that is too large.
   */
  static boolean collectYoung() {
    long allowed = fillingAllowed;
    if (allowed < 2 * fillingWasted) {
      return false;
    }
    WeakReference<Object> witness = new WeakReference<>(new Object());
    for (long filled = 0; filled < allowed; filled += FILLER_BYTES) {
      filler = new byte[FILLER_BYTES];
      if (witness.refersTo(null)) {
        return true;
      }
    }
    fillingWasted = allowed;
    return false;
  }

  private static void collectDespiteDisableExplicitGc() {
    try {
      ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
      ManagementFactory.getPlatformMBeanServer().invoke(commands, "gcRun", null, null);
    } catch (JMException e) {
      Warnings.once(
          "dropped arrays cannot be collected; remove -XX:+DisableExplicitGC or use a scope");
    }
  }
}
