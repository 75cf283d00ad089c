package dev.tartan.cli;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import jdk.jshell.tool.JavaShellToolBuilder;
import picocli.CommandLine.Command;

/** Runs JShell inside this JVM, which already has Tartan and its flags. */
@Command(name = "shell", description = "Opens JShell with the imports, world and println ready.")
final class ShellCommand implements Callable<Integer> {
  @Override
  public Integer call() throws Exception {
    Path startup = Files.createTempFile("tartan", ".jsh");
    startup.toFile().deleteOnExit();
    try (InputStream script = requireNonNull(getClass().getResourceAsStream("startup.jsh"))) {
      Files.copy(script, startup, REPLACE_EXISTING);
    }
    return JavaShellToolBuilder.builder()
        .start(
            "--execution=local",
            "--class-path=" + System.getProperty("java.class.path"),
            "--startup=DEFAULT",
            "--startup=" + startup);
  }
}
