package dev.tartan.plan.internal.spec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * An einsum spec, parsed before any shape is known. The grammar is NumPy's, but every character is
 * an index unless it is a blank or one of {@code , . - >}.
 *
 * @param inputs for each operand the names of its indices, and perhaps one {@link #ELLIPSIS}
 * @param output the same for the result, worked out where the spec leaves it implicit
 */
public record Subscripts(Spec spec, List<List<String>> inputs, List<String> output) {
  /** Stands for the axes that a term does not name. */
  public static final String ELLIPSIS = "...";

  private static final String ARROW = "->";
  private static final int LONGEST_QUOTED_SPEC = 80;

  /** As {@link #parse(Spec)}, for NumPy's notation. */
  public static Subscripts parse(String spec) {
    return parse(Spec.of(spec));
  }

  /**
   * Parses {@code spec}.
   *
   * @throws IllegalArgumentException if it is malformed
   */
  public static Subscripts parse(Spec spec) {
    String text = spec.text();
    int arrow = text.indexOf(ARROW);
    if (arrow != text.lastIndexOf(ARROW)) {
      throw error(text, "it has more than one '->'");
    }
    // Beside a real arrow it cannot be meant as one, and opt_einsum hands it out as an index.
    if (arrow < 0 && text.contains("→")) {
      throw error(text, "it has " + describeStray('→'));
    }
    List<List<String>> inputs = new ArrayList<>();
    for (String term : (arrow < 0 ? text : text.substring(0, arrow)).split(",", -1)) {
      inputs.add(parseTerm(spec, term, "operand " + inputs.size()));
    }
    if (arrow < 0) {
      return new Subscripts(spec, List.copyOf(inputs), implicitOutput(spec, inputs));
    }
    List<String> output = parseTerm(spec, text.substring(arrow + ARROW.length()), "the output");

    return new Subscripts(spec, List.copyOf(inputs), output);
  }

  /** The spec in quotes, cut short if it would fill the screen. */
  public static String quote(String spec) {
    if (spec.codePointCount(0, spec.length()) <= LONGEST_QUOTED_SPEC) {
      return "'" + spec + "'";
    }
    return "'" + spec.substring(0, spec.offsetByCodePoints(0, LONGEST_QUOTED_SPEC)) + " [cut]'";
  }

  /** The exception for a fault in {@code spec} or in its operands. */
  public static IllegalArgumentException error(String spec, String cause) {
    return new IllegalArgumentException("einsum " + quote(spec) + ": " + cause);
  }

  private static List<String> parseTerm(Spec spec, String term, String owner) {
    if (spec.numbered()) {
      return Arrays.stream(term.split(" ", -1)).filter(label -> !label.isEmpty()).toList();
    }
    List<String> indices = new ArrayList<>();
    int at = 0;
    while (at < term.length()) {
      if (term.startsWith(ELLIPSIS, at)) {
        if (indices.contains(ELLIPSIS)) {
          throw error(spec.text(), owner + " has more than one '...'");
        }
        indices.add(ELLIPSIS);
        at += ELLIPSIS.length();
        continue;
      }
      int symbol = term.codePointAt(at);
      if (",.->".indexOf(symbol) >= 0) {
        throw error(spec.text(), owner + " has " + describeStray(symbol));
      }
      if (!Character.isWhitespace(symbol) && !Character.isSpaceChar(symbol)) {
        indices.add(Character.toString(symbol));
      }
      at += Character.charCount(symbol);
    }
    return List.copyOf(indices);
  }

  private static String describeStray(int symbol) {
    return switch (symbol) {
      case '.' -> "a '.' that is not part of an ellipsis '...'";
      case ',' -> "a ','; an einsum has one output";
      default -> "a stray '" + Character.toString(symbol) + "'; the arrow is written '->'";
    };
  }

  /** The broadcast axes, then the indices that occur once, by ascending code point or number. */
  private static List<String> implicitOutput(Spec spec, List<List<String>> inputs) {
    Map<String, Integer> counts = new HashMap<>();
    inputs.forEach(term -> term.forEach(index -> counts.merge(index, 1, Integer::sum)));
    return counts.keySet().stream()
        .filter(index -> index.equals(ELLIPSIS) || counts.getOrDefault(index, 0) == 1)
        .sorted(Comparator.comparingInt(index -> sortKey(spec, index)))
        .toList();
  }

  private static int sortKey(Spec spec, String index) {
    if (spec.numbered()) {
      return Integer.parseInt(index);
    }
    return index.equals(ELLIPSIS) ? -1 : index.codePointAt(0);
  }
}
