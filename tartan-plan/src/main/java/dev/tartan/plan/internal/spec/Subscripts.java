package dev.tartan.plan.internal.spec;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * An einsum spec as written, before any shape is known: NumPy's grammar with any Unicode letters.
 *
 * @param spec the text that was parsed
 * @param inputs for each operand its letters as code points, with {@link #ELLIPSIS} for "..."
 * @param output the same for the result, worked out where the spec leaves it implicit
 */
public record Subscripts(String spec, List<List<Integer>> inputs, List<Integer> output) {
  /** Stands for "..." among the code points of a term. */
  public static final int ELLIPSIS = -1;

  private static final String ARROW = "->";
  private static final int LONGEST_QUOTED_SPEC = 80;

  /**
   * Parses {@code spec}.
   *
   * @throws IllegalArgumentException if it is malformed
   */
  public static Subscripts parse(String spec) {
    int arrow = spec.indexOf(ARROW);
    if (arrow != spec.lastIndexOf(ARROW)) {
      throw error(spec, "it has more than one '->'");
    }
    List<List<Integer>> inputs = new ArrayList<>();
    for (String term : (arrow < 0 ? spec : spec.substring(0, arrow)).split(",", -1)) {
      inputs.add(parseTerm(spec, term, "operand " + inputs.size()));
    }
    if (arrow < 0) {
      return new Subscripts(spec, List.copyOf(inputs), implicitOutput(inputs));
    }
    List<Integer> output = parseTerm(spec, spec.substring(arrow + ARROW.length()), "the output");
    checkOutput(spec, inputs, output);
    return new Subscripts(spec, List.copyOf(inputs), output);
  }

  /** A term as the user would write it. */
  public static String format(List<Integer> term) {
    StringBuilder text = new StringBuilder();
    term.forEach(letter -> text.append(letter == ELLIPSIS ? "..." : Character.toString(letter)));
    return text.toString();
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

  private static List<Integer> parseTerm(String spec, String term, String owner) {
    List<Integer> letters = new ArrayList<>();
    int at = 0;
    while (at < term.length()) {
      if (term.startsWith("...", at)) {
        if (letters.contains(ELLIPSIS)) {
          throw error(spec, owner + " has more than one '...'");
        }
        letters.add(ELLIPSIS);
        at += 3;
        continue;
      }
      int symbol = term.codePointAt(at);
      if (isIndex(symbol)) {
        letters.add(symbol);
      } else if (!isBlank(symbol)) {
        throw error(spec, owner + " has " + describeStray(symbol));
      }
      at += Character.charCount(symbol);
    }
    return List.copyOf(letters);
  }

  // Past ASCII, opt_einsum hands out consecutive code points whether or not they are letters.
  private static boolean isIndex(int symbol) {
    return Character.isLetter(symbol) || (symbol >= 'À' && !isBlank(symbol) && symbol != '→');
  }

  private static boolean isBlank(int symbol) {
    return Character.isWhitespace(symbol) || Character.isSpaceChar(symbol);
  }

  private static String describeStray(int symbol) {
    String quoted = "'" + Character.toString(symbol) + "'";
    return switch (symbol) {
      case '.' -> "a '.' that is not part of an ellipsis '...'";
      case '-', '>', '→' -> "a stray " + quoted + "; the arrow is written '->'";
      case ',' -> "a ','; an einsum has one output";
      default -> quoted + ", which is not a letter";
    };
  }

  /** The broadcast axes, then the letters that occur once, in code point order. */
  private static List<Integer> implicitOutput(List<List<Integer>> inputs) {
    Map<Integer, Integer> counts = new TreeMap<>();
    inputs.forEach(term -> term.forEach(letter -> counts.merge(letter, 1, Integer::sum)));
    return counts.keySet().stream()
        .filter(letter -> letter == ELLIPSIS || counts.getOrDefault(letter, 0) == 1)
        .toList();
  }

  private static void checkOutput(String spec, List<List<Integer>> inputs, List<Integer> output) {
    Set<Integer> known = new HashSet<>(Set.of(ELLIPSIS));
    inputs.forEach(known::addAll);
    Set<Integer> seen = new HashSet<>();
    for (int letter : output) {
      if (!known.contains(letter)) {
        throw error(spec, "output index '" + Character.toString(letter) + "' is in no operand");
      }
      if (!seen.add(letter)) {
        throw error(spec, "output index '" + Character.toString(letter) + "' appears twice");
      }
    }
  }
}
