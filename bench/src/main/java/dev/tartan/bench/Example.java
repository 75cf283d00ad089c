package dev.tartan.bench;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import javax.tools.ToolProvider;

/** One of the programs in {@code examples}, compiled as it stands, whose methods can be timed. */
record Example(Object program) {
  static Example compile(String name, int rank) throws Exception {
    Path classes = Files.createDirectories(Suite.scratch("example-" + rank));
    Path source = Path.of(System.getenv("TARTAN_ROOT"), "examples", name + ".java");
    if (ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "-proc:none", "-d", classes.toString(), source.toString())
        != 0) {
      throw new IllegalStateException(source + " does not compile");
    }
    Constructor<?> constructor =
        new URLClassLoader(new URL[] {classes.toUri().toURL()})
            .loadClass(name)
            .getDeclaredConstructor();
    constructor.setAccessible(true);
    return new Example(constructor.newInstance());
  }

  Object call(String method, Object... arguments) {
    return call(program, method, arguments);
  }

  static Object call(Object target, String name, Object[] arguments) {
    Method method =
        Arrays.stream(target.getClass().getDeclaredMethods())
            .filter(each -> each.getName().equals(name))
            .findAny()
            .orElseThrow();
    method.setAccessible(true);
    try {
      return requireNonNull(method.invoke(target, arguments));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(name + " failed", e);
    }
  }
}
