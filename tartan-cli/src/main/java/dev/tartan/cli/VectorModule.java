package dev.tartan.cli;

/**
 * Adds the Vector API to the running JVM, as the JDK adds its own management agent. With {@code
 * --add-modules} the JVM would print a warning, and could use only part of the start-up cache.
 */
public final class VectorModule {
  public static final String NAME = "jdk.incubator.vector";

  private VectorModule() {}

  static void load() {
    add(NAME);
  }

  static void add(String module) {
    try {
      if (ModuleLayer.boot().findModule(module).isEmpty()) {
        Class.forName("jdk.internal.module.Modules")
            .getMethod("loadModule", String.class)
            .invoke(null, module);
      }
    } catch (ReflectiveOperationException ignored) {
      // The first kernel then says which flag loads it.
    }
  }
}
