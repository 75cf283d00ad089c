package dev.tartan.cli;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;

/** Undoes the filter through which the launcher script hides the JVM's incubator warning. */
final class StandardError {
  private static final int DESCRIPTOR = 2;

  private StandardError() {}

  static void restore() {
    Integer saved = Integer.getInteger("tartan.internal.stderr");
    if (saved == null) {
      return;
    }
    Linker linker = Linker.nativeLinker();
    var dup2 =
        linker.downcallHandle(
            linker.defaultLookup().findOrThrow("dup2"),
            FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));
    try {
      // If this fails, messages still arrive, through the filter.
      int _ = (int) dup2.invokeExact((int) saved, DESCRIPTOR);
    } catch (Throwable e) {
      throw new IllegalStateException("dup2 failed", e);
    }
  }
}
