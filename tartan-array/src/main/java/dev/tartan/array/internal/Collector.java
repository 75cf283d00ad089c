package dev.tartan.array.internal;

import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import javax.management.JMException;
import javax.management.ObjectName;

/** Runs a garbage collection, since dropped arrays are found no other way. */
final class Collector {
  private Collector() {}

  static void collect() {
    WeakReference<Object> witness = new WeakReference<>(new Object());
    System.gc();
    if (!witness.refersTo(null)) {
      collectDespiteDisableExplicitGc();
    }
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
