package dev.tartan.codegen.elementwise;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Rewrites a formula on vectors as one on a single lane, which rounds in the same way. */
final class OneLane {
  private static final Map<String, String> OPERATORS =
      Map.of(
          "LT", "<", "LE", "<=", "GT", ">", "GE", ">=", "NE", "!=", "XOR", "^", "LSHL", "<<",
          "LSHR", ">>>");

  private OneLane() {}

  /** Translates a chain of calls, such as {@code x.abs().add(y)}, from the last call back. */
  static String of(String chain, Type type) {
    if (!chain.endsWith(")")) {
      return chain;
    }
    List<String> arguments = new ArrayList<>();
    int end = chain.length() - 1;
    int at = end;
    for (int depth = 1; depth > 0; ) {
      char c = chain.charAt(--at);
      depth += c == ')' ? 1 : c == '(' ? -1 : 0;
      if (depth == 0 || (depth == 1 && c == ',')) {
        arguments.addFirst(of(chain.substring(at + 1, end).strip(), type));
        end = at;
      }
    }
    int dot = chain.lastIndexOf('.', at);
    return call(of(chain.substring(0, dot), type), chain.substring(dot + 1, at), arguments, type);
  }

  private static String call(String x, String method, List<String> arguments, Type type) {
    String first = arguments.getFirst();
    String last = arguments.getLast();
    return switch (method) {
      case "add" -> infix(x, "+", last);
      case "sub" -> infix(x, "-", last);
      case "mul" -> infix(x, "*", last);
      case "div" -> infix(x, "/", last);
      case "and" -> infix(x, "&", last);
      case "or" -> infix(x, "|", last);
      case "eq" -> infix(x, "==", last);
      case "lt" -> infix(x, "<", last);
      case "compare", "lanewise" -> infix(x, requireNonNull(OPERATORS.get(first)), last);
      case "neg" -> "(-%s)".formatted(x);
      case "abs" -> "Math.abs(%s)".formatted(x);
      case "sqrt" -> "((%s) Math.sqrt(%s))".formatted(type.primitive, x);
      case "fma" -> "Math.fma(%s, %s, %s)".formatted(x, first, last);
      case "blend" -> "(%s ? %s : %s)".formatted(last, first, x);
      case "broadcast" -> last;
      case "reinterpretAsLongs" -> "Double.doubleToRawLongBits(%s)".formatted(x);
      case "reinterpretAsInts" -> "Float.floatToRawIntBits(%s)".formatted(x);
      case "reinterpretAsDoubles" -> "Double.longBitsToDouble(%s)".formatted(x);
      case "reinterpretAsFloats" -> "Float.intBitsToFloat(%s)".formatted(x);
      default -> throw new IllegalArgumentException("no scalar form of " + method);
    };
  }

  private static String infix(String left, String operator, String right) {
    return "(%s %s (%s))".formatted(left, operator, right);
  }
}
