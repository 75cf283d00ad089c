package dev.tartan.cli.run;

import static java.util.Objects.requireNonNullElse;

import dev.tartan.array.internal.UserCache;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A program in source form, run in this JVM. */
public final class SourceProgram {
  private static final int FAILED = 1;

  /** What the JDK's launcher exits with when a file that is compiled late has errors. */
  private static final int FAILED_LATE = 2;

  private final CompileCache cache =
      new CompileCache(UserCache.folder().resolve("programs"), CompileCache.MOST_BYTES);
  private final Path file;

  private SourceProgram(Path file) {
    this.file = file;
  }

  /** Runs the main method of {@code file}, reports any failure, and returns the exit status. */
  public static int run(Path file, List<String> arguments)
      throws IOException, ReflectiveOperationException {
    if (!Files.isRegularFile(file)) {
      throw new IllegalArgumentException(file + ": no such file");
    }
    try {
      try {
        new SourceProgram(file).start(arguments);
      } catch (JdkLauncher.Needed _) {
        JdkLauncher.run(file, arguments);
      }
      return 0;
    } catch (Refusal refusal) {
      System.err.println(refusal.getMessage());
      return FAILED;
    } catch (InvocationTargetException thrown) {
      // The stack trace points into the user's own program, so they need all of it.
      requireNonNullElse(thrown.getCause(), thrown).printStackTrace();
      return FAILED;
    }
  }

  private void start(List<String> arguments) throws IOException, ReflectiveOperationException {
    if (!file.toString().endsWith(".java") || JdkLauncher.isAskedForByOptions()) {
      throw new JdkLauncher.Needed();
    }
    Unit unit = compiled(file, null);
    Path root = Path.of(unit.root());
    ClassLoader loader = new SourceLoader(file, unit, source -> compiledLate(source, root));
    Method main = findMain(unit, loader);
    Constructor<?> constructor =
        Modifier.isStatic(main.getModifiers()) ? null : constructorOf(main.getDeclaringClass());
    System.setProperty("jdk.launcher.sourcefile", file.toAbsolutePath().toString());
    Thread.currentThread().setContextClassLoader(loader);
    main.setAccessible(true);
    try {
      main.invoke(
          constructor == null ? null : constructor.newInstance(),
          main.getParameterCount() == 0
              ? new Object[0]
              : new Object[] {arguments.toArray(new String[0])});
    } catch (ExceptionInInitializerError thrown) {
      throw new InvocationTargetException(thrown);
    }
  }

  private Unit compiled(Path source, @Nullable Path root) {
    String key =
        String.join(
            "\n",
            source.toString(),
            String.valueOf(root),
            System.getProperty("user.dir"),
            System.getProperty("java.class.path"),
            System.getProperty("java.home"),
            System.getProperty("java.runtime.version"),
            Charset.defaultCharset().name());
    Unit unit = cache.get(key, () -> Javac.compile(source, root));
    System.err.print(unit.messages());
    return unit;
  }

  /** No caller of a class loader expects an exception, so an error ends the process. */
  private Unit compiledLate(Path source, Path root) {
    try {
      return compiled(source, root);
    } catch (Refusal refusal) {
      System.err.println(refusal.getMessage());
      System.exit(FAILED_LATE);
      throw refusal;
    }
  }

  /** The main method of the file's first class, or else of the class with the file's name. */
  private Method findMain(Unit unit, ClassLoader loader) throws ClassNotFoundException {
    String ending = "." + file.getFileName();
    for (String type : unit.types()) {
      boolean eligible =
          type.equals(unit.types().getFirst()) || ("." + type + ".java").endsWith(ending);
      Method main = eligible ? mainOf(Class.forName(type, false, loader)) : null;
      if (main != null) {
        return main;
      }
    }
    throw new JdkLauncher.Needed();
  }

  private static @Nullable Method mainOf(Class<?> type) {
    Method chosen = null;
    for (Method method : type.getDeclaredMethods()) {
      if (method.getName().equals("main")
          && method.getReturnType() == void.class
          && !Modifier.isPrivate(method.getModifiers())) {
        if (Arrays.equals(method.getParameterTypes(), new Class<?>[] {String[].class})) {
          return method;
        }
        chosen = method.getParameterCount() == 0 ? method : chosen;
      }
    }
    // Such a type may inherit a main method that comes first.
    if (!Object.class.equals(type.getSuperclass()) || type.getInterfaces().length > 0) {
      throw new JdkLauncher.Needed();
    }
    return chosen;
  }

  private static Constructor<?> constructorOf(Class<?> type) {
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (constructor.getParameterCount() == 0 && !Modifier.isAbstract(type.getModifiers())) {
        constructor.setAccessible(true);
        return constructor;
      }
    }
    throw new JdkLauncher.Needed();
  }
}
