package dev.tartan.plan.internal.spec;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The text of an einsum, not yet checked.
 *
 * @param numbered whether its indices are integers between blanks, as in {@code 0 1,1 2->0 2}, and
 *     not single characters
 */
public record Spec(String text, boolean numbered) {
  /** The spec in NumPy's notation, in which each character is an index. */
  public static Spec of(String text) {
    return new Spec(text, false);
  }

  /** The spec with these integer labels; with no {@code output}, that is implicit. */
  public static Spec ofLabels(List<List<Integer>> inputs, @Nullable List<Integer> output) {
    String terms = inputs.stream().map(Spec::term).collect(joining(","));
    return new Spec(output == null ? terms : terms + "->" + term(output), true);
  }

  private static String term(List<Integer> labels) {
    return labels.stream().map(label -> Integer.toString(label)).collect(joining(" "));
  }

  /** These indices as the spec would write them in one term. */
  public String format(List<String> term) {
    return String.join(numbered ? " " : "", term);
  }
}
