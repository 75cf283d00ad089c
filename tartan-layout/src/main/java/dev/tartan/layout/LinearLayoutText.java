package dev.tartan.layout;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The text form of a linear layout. */
final class LinearLayoutText {
  private static final Pattern INPUT = Pattern.compile("([^\\s,=]+)\\s*=\\s*\\[([^\\]]*)\\]");
  private static final Pattern OUTPUT = Pattern.compile("([^\\s,=]+)\\s*=\\s*(\\d{1,19})");
  private static final Pattern IMAGE = Pattern.compile("\\([^()]*\\)|\\d+");
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  private LinearLayoutText() {}

  static String format(LinearLayout layout) {
    Stream<String> inputs =
        layout.inputs().stream()
            .map(
                in ->
                    Arrays.stream(layout.bases(in.name()))
                        .map(LinearLayoutText::format)
                        .collect(joining(",", in.name() + "=[", "]")));
    Stream<String> outputs = layout.outputs().stream().map(LinearLayout.Dim::toString);
    return Stream.concat(Stream.concat(inputs, Stream.of("->")), outputs).collect(joining(" "));
  }

  private static String format(long[] image) {
    String values = Arrays.stream(image).mapToObj(Long::toString).collect(joining(","));
    return image.length == 1 ? values : "(" + values + ")";
  }

  static LinearLayout parse(String text) {
    String[] sides = text.split("->", -1);
    try {
      if (sides.length != 2) {
        throw new IllegalArgumentException("it needs one '->'");
      }
      LinearLayout layout =
          LinearLayout.onto(
              items(OUTPUT, sides[1]).stream()
                  .map(out -> new LinearLayout.Dim(out.group(1), Long.parseLong(out.group(2))))
                  .toArray(LinearLayout.Dim[]::new));
      for (MatchResult in : items(INPUT, sides[0])) {
        long[][] bases =
            items(IMAGE, in.group(2)).stream().map(LinearLayoutText::values).toArray(long[][]::new);
        layout = layout.withInput(in.group(1), bases);
      }
      return layout;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "'%s' is not a linear layout such as 'offset=[1,2] x=[5] -> dim0=8': %s"
              .formatted(text, e.getMessage()),
          e);
    }
  }

  private static long[] values(MatchResult image) {
    return items(NUMBER, image.group().replaceAll("[()]", "")).stream()
        .mapToLong(number -> Long.parseLong(number.group()))
        .toArray();
  }

  /** The matches of a pattern, between which only commas and spaces may stand. */
  private static List<MatchResult> items(Pattern item, String text) {
    String rest = item.matcher(text).replaceAll("").replace(',', ' ').strip();
    if (!rest.isEmpty()) {
      throw new IllegalArgumentException("cannot read '" + rest + "'");
    }
    return item.matcher(text).results().toList();
  }
}
