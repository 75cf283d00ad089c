package dev.tartan.cli;

import dev.tartan.array.Semiring;
import dev.tartan.array.internal.Warnings;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The {@code tartan} command. Exits with 0, 1 for a failure or bad input, or 2 for wrong usage. */
@Command(
    name = "tartan",
    description = "NumPy and einsum for the JVM, on tensors spread over ranks.",
    synopsisSubcommandLabel = "COMMAND")
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          EinsumCommand.class,
          RunCommand.class,
          InfoCommand.class,
          ConvertCommand.class,
          LayoutCommand.class,
          PlanCommand.class,
          CalibrateCommand.class,
          PrepareCommand.class,
          DoctorCommand.class,
          ShellCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean help;

  private Main() {}

  /** Runs one subcommand. */
  public static void main(String[] args) {
    Warnings.printPlainly();
    VectorModule.load();
    int status = execute(args);
    // On success the JVM ends by itself, once a program's own threads have.
    if (status != 0) {
      System.exit(status);
    }
  }

  static int execute(String... args) {
    try {
      RunCommand plain = RunCommand.ofPlainWords(List.of(args));
      return plain != null ? plain.call() : commandLine(args).execute(args);
    } catch (IOException | ReflectiveOperationException | RuntimeException failure) {
      return Failures.report(failure);
    }
  }

  private static CommandLine commandLine(String[] args) {
    CommandLine line = new CommandLine(new Main());
    // Reading a command's options by reflection takes time, so only the named one is read.
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(
                command ->
                    args.length > 0 && command.getAnnotation(Command.class).name().equals(args[0]))
            .toList();
    (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
    if (named.isEmpty()) {
      line.addSubcommand(CompletionCommand.class);
    }
    line.setExpandAtFiles(false)
        .registerConverter(Semiring.class, Semiring::named)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler((failure, _, _) -> Failures.report(failure));
    if (named.contains(RunCommand.class)) {
      line.setStopAtPositional(true);
    }
    return line;
  }
}
