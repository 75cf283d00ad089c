package dev.tartan.cli.run;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.tartan.cli.VectorModule;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The JDK's own source launcher, which compiles at every start. It runs modules and scripts, heeds
 * the JVM options that concern the compiler, and explains what is wrong with a program's form.
 */
final class JdkLauncher {
  /** The program, which has not started, is one for this launcher. */
  static final class Needed extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private static final List<String> COMPILER_OPTIONS =
      List.of(
          "--add-exports",
          "--add-modules",
          "--enable-preview",
          "--limit-modules",
          "--module-path",
          "--patch-module",
          "--upgrade-module-path",
          "-agentlib:jdwp",
          "-Xrunjdwp");

  /** The start script gives these for the command's own use. */
  private static final List<String> OWN_OPTIONS =
      List.of(
          "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
          "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED",
          "--add-exports=jdk.compiler/com.sun.tools.javac.launcher=ALL-UNNAMED");

  private JdkLauncher() {}

  static boolean isAskedForByOptions() {
    for (String option : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      int end = (option + "=").replace("-Xrunjdwp:", "-Xrunjdwp=").indexOf('=');
      if (COMPILER_OPTIONS.contains(option.substring(0, end)) && !OWN_OPTIONS.contains(option)) {
        return true;
      }
    }
    return false;
  }

  /** Runs the program, and throws what it throws inside an InvocationTargetException. */
  static void run(Path file, List<String> arguments)
      throws IOException, ReflectiveOperationException {
    List<String> options =
        new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
    options.removeAll(OWN_OPTIONS);
    // The compiler warns of an incubator module, so only a program that names it gets it.
    if (Files.readString(file, ISO_8859_1).contains(VectorModule.NAME)) {
      options.add("--add-modules=" + VectorModule.NAME);
    }
    List<String> words = new ArrayList<>(List.of(file.toString()));
    words.addAll(arguments);
    Class<?> launcher = Class.forName("com.sun.tools.javac.launcher.SourceLauncher");
    try {
      launcher
          .getMethod("run", String[].class, String[].class)
          .invoke(
              launcher.getConstructor(PrintStream.class).newInstance(System.err),
              options.toArray(String[]::new),
              words.toArray(String[]::new));
    } catch (InvocationTargetException wrapped) {
      Throwable cause = requireNonNull(wrapped.getCause());
      if (cause.getClass().getPackage().equals(launcher.getPackage())) {
        throw new Refusal(String.valueOf(cause.getMessage()));
      }
      throw cause instanceof InvocationTargetException thrown ? thrown : wrapped;
    }
  }
}
