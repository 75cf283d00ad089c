package dev.tartan.cli;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Hands a source file to the JDK's own launcher, in this JVM, where Tartan is on the path. */
@Command(name = "run", description = "Runs a single-file program with Tartan available.")
final class RunCommand implements Callable<Integer> {
  @Mixin Ranks ranks = new Ranks();

  @Parameters(index = "0", paramLabel = "PROGRAM.java", description = "The program.")
  Path program = Path.of("");

  @Parameters(index = "1..*", paramLabel = "ARG", description = "Its arguments.")
  List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws ReflectiveOperationException {
    if (!Files.isRegularFile(program)) {
      throw new IllegalArgumentException(program + ": no such file");
    }
    List<String> words = new ArrayList<>(List.of(program.toString()));
    words.addAll(arguments);
    try {
      Class.forName("com.sun.tools.javac.launcher.SourceLauncher")
          .getMethod("main", String[].class)
          .invoke(null, (Object) words.toArray(String[]::new));
      return 0;
    } catch (InvocationTargetException thrown) {
      // The stack trace points into the user's own program, so they need all of it.
      requireNonNullElse(thrown.getCause(), thrown).printStackTrace();
      return Failures.STATUS;
    }
  }
}
