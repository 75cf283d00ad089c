package dev.tartan.codegen.elementwise;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Turns the table's derivatives into the code that builds their trees. A derivative is written with
 * the four operators and the table's operations, in the operands x, y and z, the result r and the
 * incoming slope g. Real types leave out {@code conj}. Where they differ by more, the real form
 * comes first, then a bar, and then the complex one.
 */
final class SlopeModel {
  static final String FLAT = "PIECEWISE_CONSTANT";
  static final String NONE = "UNDEFINED";

  private static final Pattern TOKEN = Pattern.compile("[\\w.]+|\\S");
  private static final Map<String, String> OPERATORS =
      Map.of("+", "add", "-", "subtract", "*", "multiply", "/", "divide");
  private static final Map<String, String> VARIABLES =
      Map.of("x", "X", "y", "Y", "z", "Z", "r", "RESULT", "g", "SLOPE");
  private static final Map<String, Double> NUMBERS =
      Map.of("LN2", Math.log(2), "LN10", Math.log(10), "TWO_OVER_ROOT_PI", 2 / Math.sqrt(Math.PI));

  private final Deque<String> tokens = new ArrayDeque<>();
  private final boolean complex;

  private SlopeModel(String text, boolean complex) {
    this.complex = complex;
    TOKEN.matcher(text).results().map(MatchResult::group).forEach(tokens::add);
  }

  static Map<String, Object> of(List<Operation> operations) {
    List<Object> rows = new ArrayList<>();
    for (Operation operation : operations) {
      List<Object> operands = new ArrayList<>();
      for (int operand = 0; operand < operation.arity; operand++) {
        List<String> forms = List.of(operation.slope(operand).split(" \\| "));
        String real = tree(forms.getFirst(), false);
        String complex = tree(forms.getLast(), true);
        String value = real.equals(complex) ? real : "complex ? %s : %s".formatted(complex, real);
        operands.add(Map.of("operand", operand, "value", value));
      }
      rows.add(Map.of("constant", operation.constant(), "operands", operands));
    }
    return Map.of("operations", rows);
  }

  private static String tree(String text, boolean complex) {
    if (text.equals(FLAT) || text.equals(NONE)) {
      return "Derivative.Absent." + text;
    }
    SlopeModel parser = new SlopeModel(text + ")", complex);
    return parser.arguments().getFirst();
  }

  /** Reads up to the closing bracket. */
  private List<String> arguments() {
    List<String> arguments = new ArrayList<>();
    do {
      arguments.add(sum());
    } while (tokens.remove().equals(","));
    return arguments;
  }

  private String sum() {
    String left = product();
    while ("+-".contains(tokens.element())) {
      left = call(requireNonNull(OPERATORS.get(tokens.remove())), List.of(left, product()));
    }
    return left;
  }

  private String product() {
    String left = factor();
    while ("*/".contains(tokens.element())) {
      left = call(requireNonNull(OPERATORS.get(tokens.remove())), List.of(left, factor()));
    }
    return left;
  }

  private String factor() {
    String token = tokens.remove();
    if (token.equals("(")) {
      return arguments().getFirst();
    }
    if (token.equals("-")) {
      return Character.isDigit(tokens.element().charAt(0))
          ? literal(-Double.parseDouble(tokens.remove()))
          : call("negative", List.of(factor()));
    }
    if (tokens.element().equals("(")) {
      tokens.remove();
      List<String> arguments = arguments();
      return token.equals("conj") && !complex ? arguments.getFirst() : call(token, arguments);
    }
    if (VARIABLES.containsKey(token)) {
      return "Derivative.Variable." + VARIABLES.get(token);
    }
    return literal(NUMBERS.containsKey(token) ? NUMBERS.get(token) : Double.parseDouble(token));
  }

  private static String literal(double value) {
    return "new Derivative.Literal(%s)".formatted(value);
  }

  private static String call(String name, List<String> operands) {
    return "call(Op.%s, %s)".formatted(Operation.constant(name), String.join(", ", operands));
  }
}
