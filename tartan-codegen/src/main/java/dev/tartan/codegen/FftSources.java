package dev.tartan.codegen;

import com.samskivert.mustache.Mustache;
import java.io.IOException;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The Fourier transform's loops, scalar and SIMD. Their arithmetic is written once, as scalar Java,
 * in sections named {@code lanes}. There each statement assigns a sum of products, with no
 * brackets, whose first factors are lanewise: variables of such sections, or array elements.
 */
final class FftSources {
  private static final Pattern ASSIGNMENT = Pattern.compile("(\\S[^=;\\n]*) = ([^;]+);");
  private static final Pattern ELEMENT = Pattern.compile("(\\w+)\\[(.+)]");
  private static final String OUTSIDE_INDEX = "(?![^\\[]*])";

  private FftSources() {}

  static void write(SourceTree tree) throws IOException {
    tree.write("fft.ScalarLaneLoops", "LaneLoops", model(false, code -> code));
    tree.write("simd.SimdLaneLoops", "LaneLoops", model(true, FftSources::vectorised));
  }

  private static Map<String, Object> model(boolean simd, UnaryOperator<String> translation) {
    Mustache.Lambda lanes = (section, out) -> out.write(translation.apply(section.execute()));
    var radices = IntStream.rangeClosed(2, 5).mapToObj(FftSources::radix).toList();
    return Map.of("simd", simd, "lanes", lanes, "radices", radices);
  }

  private static Map<String, Object> radix(int radix) {
    return Map.of(
        "radix", radix,
        "legs", IntStream.range(0, radix).boxed().toList(),
        "turned", IntStream.range(1, radix).boxed().toList(),
        "two", radix == 2,
        "three", radix == 3,
        "four", radix == 4,
        "five", radix == 5);
  }

  private static String vectorised(String code) {
    return ASSIGNMENT.matcher(code).replaceAll(match -> Matcher.quoteReplacement(statement(match)));
  }

  private static String statement(MatchResult assignment) {
    String value = sum(assignment.group(2));
    Matcher element = ELEMENT.matcher(assignment.group(1));
    return element.matches()
        ? "%s.intoArray(%s, %s);".formatted(value, element.group(1), element.group(2))
        : "%s = %s;".formatted(assignment.group(1), value);
  }

  private static String sum(String expression) {
    String[] parts = expression.splitWithDelimiters(" [+-] " + OUTSIDE_INDEX, 0);
    StringBuilder code = new StringBuilder(product(parts[0]));
    for (int i = 1; i < parts.length; i += 2) {
      code.append(parts[i].equals(" + ") ? ".add(" : ".sub(")
          .append(product(parts[i + 1]))
          .append(')');
    }
    return code.toString();
  }

  private static String product(String term) {
    String[] factors = term.split(" \\* " + OUTSIDE_INDEX, 2);
    String first =
        ELEMENT.matcher(factors[0]).replaceFirst("DoubleVector.fromArray(SPECIES, $1, $2)");
    return factors.length == 1 ? first : first + ".mul(" + factors[1] + ")";
  }
}
