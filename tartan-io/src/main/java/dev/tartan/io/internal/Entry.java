package dev.tartan.io.internal;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;

/**
 * One array in a container.
 *
 * @param description its shape and type, or why it cannot be read
 * @param isData whether it is numeric, and more than the labels of another array's axis
 */
public record Entry(String name, String description, boolean isData) {
  private static final int MOST_NAMED = 12;

  /** Returns the entry that is meant when none is named, if that is beyond doubt. */
  public static Optional<Entry> only(List<Entry> entries) {
    List<Entry> candidates =
        entries.size() == 1 ? entries : entries.stream().filter(Entry::isData).toList();
    return candidates.size() == 1 ? Optional.of(candidates.getFirst()) : Optional.empty();
  }

  /** Returns the name of the only entry, or asks for one. */
  public static String choose(Location location, List<Entry> entries) {
    if (entries.isEmpty()) {
      throw new BadFile("it holds no arrays");
    }

    Entry example = entries.stream().filter(Entry::isData).findFirst().orElse(entries.getFirst());
    return only(entries)
        .orElseThrow(
            () ->
                new BadFile(
                    "it holds %s; choose one by adding its name to the path, as in %s:%s"
                        .formatted(names(entries), location.file(), example.name())))
        .name();
  }

  public static BadFile notFound(String name, List<Entry> entries) {
    return new BadFile("it has no array '" + name + "'; it holds " + names(entries));
  }

  private static String names(List<Entry> entries) {
    String named = entries.stream().limit(MOST_NAMED).map(Entry::name).collect(joining(", "));
    int others = entries.size() - MOST_NAMED;
    return entries.isEmpty() ? "none" : others > 0 ? named + " and " + others + " more" : named;
  }
}
