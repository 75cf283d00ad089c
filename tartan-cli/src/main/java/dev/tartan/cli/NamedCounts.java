package dev.tartan.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;

/**
 * Reads {@code NAME=N,NAME=N} into a map. Picocli's own reader gives a meaning to quotes,
 * backslashes and a first {@code =}, which may all be indices of an einsum.
 */
final class NamedCounts implements IParameterConsumer {
  @Override
  public void consumeParameters(Stack<String> arguments, ArgSpec option, CommandSpec command) {
    Map<String, Long> earlier = option.getValue();
    Map<String, Long> counts = new LinkedHashMap<>(earlier);
    String pairs = arguments.isEmpty() ? "" : arguments.pop();
    for (String pair : pairs.split(option.splitRegex(), 0)) {
      int equals = pair.lastIndexOf('=');
      try {
        counts.put(pair.substring(0, equals), Long.parseLong(pair.substring(equals + 1)));
      } catch (NumberFormatException | IndexOutOfBoundsException _) {
        throw new ParameterException(
            command.commandLine(),
            "%s takes %s, not '%s'"
                .formatted(((OptionSpec) option).longestName(), option.paramLabel(), pair));
      }
    }
    option.setValue(counts);
  }
}
