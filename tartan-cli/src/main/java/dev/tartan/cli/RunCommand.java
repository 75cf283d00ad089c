package dev.tartan.cli;

import dev.tartan.cli.run.SourceProgram;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Runs a source file in this JVM, where Tartan is on the path. */
@Command(name = "run", description = "Runs a single-file program with Tartan available.")
final class RunCommand implements Callable<Integer> {
  @Mixin Ranks ranks = new Ranks();

  @Parameters(index = "0", paramLabel = "PROGRAM.java", description = "The program.")
  Path program = Path.of("");

  @Parameters(index = "1..*", paramLabel = "ARG", description = "Its arguments.")
  List<String> arguments = new ArrayList<>();

  @Override
  public Integer call() throws IOException, ReflectiveOperationException {
    return SourceProgram.run(program, arguments);
  }

  /**
   * Reads {@code run [-n RANKS] PROGRAM ARG...}, and gives null for any other words. Picocli would
   * take a third of a short program's time for this.
   */
  static @Nullable RunCommand ofPlainWords(List<String> words) {
    int first = words.size() > 3 && words.get(1).equals("-n") ? 3 : 1;
    if (words.size() <= first
        || !words.getFirst().equals("run")
        || words.get(first).startsWith("-")
        || (first == 3 && !words.get(2).matches("[1-9][0-9]{0,8}"))) {
      return null;
    }
    RunCommand command = new RunCommand();
    if (first == 3) {
      command.ranks.setCount(Integer.parseInt(words.get(2)));
    }
    command.program = Path.of(words.get(first));
    command.arguments = words.subList(first + 1, words.size());
    return command;
  }
}
