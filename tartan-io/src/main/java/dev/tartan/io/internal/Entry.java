package dev.tartan.io.internal;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * One array in a container.
 *
 * @param description its shape and type, or why it cannot be read
 * @param isData whether it can be read as numbers
 * @param labelsAxis whether it only labels an axis of other arrays
 */
public record Entry(String name, String description, boolean isData, boolean labelsAxis) {
  private static final int MOST_NAMED = 12;

  public Entry(String name, String description, boolean isData) {
    this(name, description, isData, false);
  }

  public Entry labellingAxis(boolean labels) {
    return new Entry(name, description, isData, labels);
  }

  /** Describes an array by its text, or by why it cannot be read, which must not stop a listing. */
  public static Entry of(String name, FileJob.Call<?> array) {
    try {
      return new Entry(name, String.valueOf(array.call()), true);
    } catch (IOException | RuntimeException | StackOverflowError | OutOfMemoryError fault) {
      return new Entry(name, Reasons.of(fault), false);
    }
  }

  /** Returns the entry that is meant when none is named, if that is beyond doubt. */
  public static Optional<Entry> only(List<Entry> entries) {
    List<Entry> candidates =
        entries.size() == 1 ? entries : entries.stream().filter(Entry::isMain).toList();
    return candidates.size() == 1 ? Optional.of(candidates.getFirst()) : Optional.empty();
  }

  /** Returns the name of the only entry, or asks for one. */
  public static String choose(Location location, List<Entry> entries) {
    if (entries.isEmpty()) {
      throw new BadFile("it holds no arrays");
    }

    Entry example = entries.stream().filter(Entry::isMain).findFirst().orElse(entries.getFirst());
    return only(entries)
        .orElseThrow(
            () ->
                new BadFile(
                    "it holds %s; choose one by adding its name to the path, as in %s:%s"
                        .formatted(names(entries), location.file(), printable(example.name()))))
        .name();
  }

  public static BadFile notFound(String name, List<Entry> entries) {
    return new BadFile("it has no array '" + name + "'; it holds " + names(entries));
  }

  private boolean isMain() {
    return isData && !labelsAxis;
  }

  public static String printable(String name) {
    return name.replaceAll("\\p{C}", "?");
  }

  private static String names(List<Entry> entries) {
    String named =
        entries.stream()
            .limit(MOST_NAMED)
            .map(entry -> printable(entry.name()))
            .collect(joining(", "));
    int others = entries.size() - MOST_NAMED;
    return entries.isEmpty() ? "none" : others > 0 ? named + " and " + others + " more" : named;
  }
}
