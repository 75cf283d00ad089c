package dev.tartan.cli.released;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** Lists all that the command accepts, a fact a line, so that accepting more only adds lines. */
final class CommandListing {
  private CommandListing() {}

  /** Prints the listing of the command on the class path, to record a release. */
  public static void main(String[] args) throws ReflectiveOperationException {
    of().forEach(System.out::println);
  }

  static List<String> of() throws ReflectiveOperationException {
    var commands = Class.forName("dev.tartan.cli.Main").getDeclaredField("COMMANDS");
    commands.setAccessible(true);
    List<String> lines = new ArrayList<>();
    for (Object command : (List<?>) commands.get(null)) {
      CommandSpec spec = new CommandLine(command).getCommandSpec();
      String name = ((Class<?>) command).getAnnotation(Command.class).name();
      lines.add(name + " needs " + spec.args().stream().filter(ArgSpec::required).count());
      spec.positionalParameters().forEach(it -> lines.add(name + " #" + it.index() + form(it)));
      spec.optionsMap().forEach((flag, option) -> lines.add(name + " " + flag + form(option)));
      spec.negatedOptionsMap().keySet().forEach(flag -> lines.add(name + " " + flag));
    }
    return lines.stream().sorted().toList();
  }

  private static String form(ArgSpec argument) {
    List<String> types = Stream.of(argument.auxiliaryTypes()).map(Class::getSimpleName).toList();
    String split = argument.splitRegex().isEmpty() ? "" : " split at " + argument.splitRegex();
    String required = argument.required() ? " required" : "";
    return " takes " + argument.arity() + " " + types + split + required;
  }
}
