package dev.tartan.cli;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Prints the completion script of all commands. */
@Command(
    name = "completion",
    description = "Prints a script that completes tartan in Bash and Zsh.")
final class CompletionCommand implements Runnable {
  @Spec @Nullable CommandSpec command;

  @Override
  public void run() {
    System.out.println(AutoComplete.bash("tartan", requireNonNull(command).root().commandLine()));
  }
}
