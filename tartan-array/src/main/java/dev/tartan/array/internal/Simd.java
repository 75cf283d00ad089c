package dev.tartan.array.internal;

import dev.tartan.array.internal.simd.VectorShapes;

/** Says whether the classes of the {@code simd} package may be used. */
public final class Simd {
  /** Whether the Vector API is loaded and has hardware behind it. */
  public static final boolean AVAILABLE = load();

  /** The width of the machine's vectors, or 0 without them. */
  public static final int VECTOR_BYTES = AVAILABLE ? VectorShapes.preferredBytes() : 0;

  private Simd() {}

  private static boolean load() {
    if (!isModuleLoaded()) {
      Warnings.once(
          "the Vector API is not loaded, so kernels run without SIMD;"
              + " start java with --add-modules jdk.incubator.vector");
      return false;
    }
    return VectorShapes.preferredBytes() >= 16;
  }

  /** The tartan command adds the module after the JVM has started, so no layer need have it. */
  private static boolean isModuleLoaded() {
    try {
      Class.forName("jdk.incubator.vector.Vector", false, null);
      return true;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
