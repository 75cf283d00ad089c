package dev.tartan.comm;

import static java.util.stream.Collectors.joining;

import dev.tartan.array.internal.ByteSize;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * What a {@link Profiler} measured on all ranks. Nothing here is collective.
 *
 * @param entries the sections, each before those inside it
 */
public record Profile(List<Entry> entries) {
  /**
   * A figure over the ranks that entered a section.
   *
   * @param min the smallest rank's total
   * @param mean the mean of the ranks' totals
   * @param max the largest rank's total
   */
  public record Spread(double min, double mean, double max) {
    private String toJson() {
      return "{\"min\": " + min + ", \"mean\": " + mean + ", \"max\": " + max + "}";
    }
  }

  /**
   * One section. Its figures include the sections inside it.
   *
   * @param path the names from the outermost section down, joined by {@code /}
   * @param ranks how many ranks entered it
   * @param calls how often, over all ranks
   * @param seconds the time spent in it
   * @param bytesSent see {@link Communicator#bytesSent}
   * @param bytesReceived see {@link Communicator#bytesReceived}
   */
  public record Entry(
      String path, int ranks, long calls, Spread seconds, Spread bytesSent, Spread bytesReceived) {
    private String label() {
      String[] names = path.split("/", -1);
      return "  ".repeat(names.length - 1) + names[names.length - 1];
    }

    private String toJson() {
      return ("{\"path\": \"%s\", \"ranks\": %s, \"calls\": %s, \"seconds\": %s,"
              + " \"bytesSent\": %s, \"bytesReceived\": %s}")
          .formatted(
              path.chars().mapToObj(Profile::escape).collect(joining()),
              ranks,
              calls,
              seconds.toJson(),
              bytesSent.toJson(),
              bytesReceived.toJson());
    }
  }

  /** Copies the entries. */
  public Profile {
    entries = List.copyOf(entries);
  }

  private static String escape(int c) {
    return c < ' ' || c > '~' || c == '"' || c == '\\'
        ? "\\u%04x".formatted(c)
        : Character.toString(c);
  }

  /** Returns a JSON array of objects whose keys are the components of {@link Entry}. */
  public String toJson() {
    return entries.stream().map(Entry::toJson).collect(joining(",\n ", "[", "]"));
  }

  /** Returns a table, with inner sections indented. */
  @Override
  public String toString() {
    int width = entries.stream().mapToInt(entry -> entry.label().length()).reduce(7, Math::max);
    String row = "%-" + width + "s %5s %7s %10s %10s %10s %12s %12s";
    StringJoiner table = new StringJoiner("\n");
    table.add(
        row.formatted(
            "section", "ranks", "calls", "min s", "mean s", "max s", "max sent", "max received"));
    for (Entry entry : entries) {
      table.add(
          row.formatted(
              entry.label(),
              entry.ranks,
              entry.calls,
              decimal(entry.seconds.min),
              decimal(entry.seconds.mean),
              decimal(entry.seconds.max),
              ByteSize.format(entry.bytesSent.max),
              ByteSize.format(entry.bytesReceived.max)));
    }
    return table.toString();
  }

  private static String decimal(double seconds) {
    return String.format(Locale.ROOT, "%.6f", seconds);
  }
}
