package dev.tartan.cli;

import static java.util.stream.Collectors.joining;

import dev.tartan.World;
import dev.tartan.io.internal.Entry;
import dev.tartan.io.internal.FileCalls;
import dev.tartan.io.internal.Listing;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "info", description = "Describes a tensor, or lists a file's entries.")
final class InfoCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = "A file, or FILE:name for one of its entries.")
  Path file = Path.of("");

  @Mixin Ranks ranks = new Ranks();
  @Mixin ReadFlags reading = new ReadFlags();

  @Override
  public Integer call() {
    return ranks.run(ProgressBars.around(this::describe));
  }

  private void describe(World world) {
    Listing contents = FileCalls.list(world, file, reading.settings());
    List<Entry> entries = contents.entries();
    List<String> sections = new ArrayList<>();
    if (!entries.isEmpty()) {
      Map<String, String> listing = new LinkedHashMap<>();
      entries.forEach(entry -> listing.put(Entry.printable(entry.name()), entry.description()));
      sections.add(aligned(listing));
    }
    if (contents.standsForOne()) {
      sections.add(aligned(Summary.of(reading.read(world, file))));
    }
    world.println(String.join("\n\n", sections));
  }

  private static String aligned(Map<String, String> lines) {
    int width = lines.keySet().stream().mapToInt(String::length).max().orElse(0);
    return lines.entrySet().stream()
        .map(
            line ->
                line.getKey() + " ".repeat(width + 2 - line.getKey().length()) + line.getValue())
        .collect(joining("\n"));
  }
}
