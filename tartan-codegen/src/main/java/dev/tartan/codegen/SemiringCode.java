package dev.tartan.codegen;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The Vector API expressions of one semiring over one element type.
 *
 * <p>Register tiles cut two corners. A floating-point minimum is a compare and a blend, which is
 * twice as fast as Java's but drops NaN. An integer infinity is halved, so that a plain addition
 * cannot overflow. The guard admits only elements for which neither shows.
 */
record SemiringCode(Algebra algebra, Primitive type) {
  private static final int ROWS_PER_HALF = 4;

  /** A semiring, with its operators under the Vector API's names. */
  enum Algebra {
    PLUS_TIMES("PlusTimes", "add", "mul"),
    MIN_PLUS("MinPlus", "min", "add"),
    MAX_PLUS("MaxPlus", "max", "add"),
    MAX_TIMES("MaxTimes", "max", "mul"),
    MAX_MIN("MaxMin", "max", "min");

    final String title;
    final String add;
    final String multiply;

    Algebra(String title, String add, String multiply) {
      this.title = title;
      this.add = add;
      this.multiply = multiply;
    }
  }

  Map<String, Object> model() {
    Map<String, Object> model = new HashMap<>();
    model.put("name", type.title() + algebra.title + "Kernel");
    model.put("kind", algebra);
    model.put("dtype", (type.floating() ? "FLOAT" : "INT") + type.bytes() * Byte.SIZE);
    model.put("type", type);
    model.put("boxed", ContractionSources.boxed(type));
    model.put("vector", type.title() + "Vector");
    model.put("zero", zero());
    model.put("add", algebra.add);
    model.put("multiply", algebra.multiply);
    model.put("scalarAdd", scalar(algebra.add));
    model.put("clamp", halvesInfinity() ? "." + algebra.add + "(ZERO / 2)" : "");
    model.put("guard", guard().isEmpty() ? List.of() : List.of(guard()));
    model.put("tiles", List.of(tile(1), tile(2)));
    // Saturating integers have no exact form in plain vector operations.
    model.put("streams", type.floating() || arithmetic() || algebra == Algebra.MAX_MIN);
    model.put(
        "operands",
        List.of(Map.of("kind", "Vector", "moves", true), Map.of("kind", "Scalar", "moves", false)));
    model.put("one", terms(1));
    model.put("four", terms(4));
    addTwin(model);
    return model;
  }

  /** The same steps on one lane, where {@code s} is the sum and {@code x} and {@code y} factors. */
  private void addTwin(Map<String, Object> model) {
    model.put("twin", type.title() + algebra.title + "Twin");
    model.put("scalarMultiply", scalar(algebra.multiply));
    model.put("scalarClamp", halvesInfinity() ? "add(x, ZERO / 2)" : "x");
    model.put(
        "scalarTileResult", halvesInfinity() ? "add(s, ZERO / 4) == ZERO / 4 ? ZERO : s" : "s");
    String plain = "add(s, multiply(x, y))";
    model.put(
        "scalarStep",
        arithmetic() && type.floating() ? "FUSED ? Math.fma(x, y, s) : " + plain : plain);
    String product = algebra == Algebra.MAX_MIN ? "y < x ? y : x" : "multiply(x, y)";
    String better = algebra == Algebra.MIN_PLUS ? "t < s" : "s < t";
    model.put(
        "scalarTileStep",
        arithmetic() || !type.floating()
            ? "return step(s, x, y);"
            : "var t = %s; return %s ? t : s;".formatted(product, better));
  }

  private static String scalar(String operator) {
    return switch (operator) {
      case "add" -> "x + y";
      case "mul" -> "x * y";
      default -> "Math." + operator + "(x, y)";
    };
  }

  private boolean arithmetic() {
    return algebra == Algebra.PLUS_TIMES;
  }

  private boolean halvesInfinity() {
    return !type.floating() && algebra.multiply.equals("add");
  }

  private String zero() {
    String box = ContractionSources.boxed(type);
    return switch (algebra) {
      case PLUS_TIMES, MAX_TIMES -> "0";
      case MIN_PLUS -> box + (type.floating() ? ".POSITIVE_INFINITY" : ".MAX_VALUE");
      case MAX_PLUS, MAX_MIN -> box + (type.floating() ? ".NEGATIVE_INFINITY" : ".MIN_VALUE");
    };
  }

  /** What each element {@code x} must satisfy for a register tile to be exact. */
  private String guard() {
    String box = ContractionSources.boxed(type);
    int bits = type.bytes() * Byte.SIZE;
    return switch (algebra) {
      case PLUS_TIMES -> "";
      case MIN_PLUS -> type.floating() ? "x > -ZERO" : "x == ZERO || (" + within(bits - 5) + ")";
      case MAX_PLUS -> type.floating() ? "x < -ZERO" : "x == ZERO || (" + within(bits - 5) + ")";
      case MAX_TIMES -> type.floating() ? box + ".isFinite(x)" : within(bits / 2 - 1);
      case MAX_MIN -> type.floating() ? "!" + box + ".isNaN(x)" : "";
    };
  }

  private static String within(int bits) {
    return "x > -(1L << %1$d) && x < (1L << %1$d)".formatted(bits);
  }

  private Map<String, Object> tile(int width) {
    List<Map<String, Object>> halves = new ArrayList<>();
    for (int first : List.of(0, ROWS_PER_HALF)) {
      var rows = IntStream.range(first, first + ROWS_PER_HALF).mapToObj(i -> row(i, width));
      halves.add(Map.of("firstRow", first, "rows", rows.toList()));
    }
    return Map.of(
        "width", width, "columns", IntStream.range(0, width).boxed().toList(), "halves", halves);
  }

  private Map<String, Object> row(int row, int width) {
    List<Map<String, Object>> cells = new ArrayList<>();
    for (int column = 0; column < width; column++) {
      String sum = "s" + row + column;
      String step = tileStep(sum, "x" + row, "y" + column);
      cells.add(Map.of("sum", sum, "column", column, "step", step, "result", tileResult(sum)));
    }
    return Map.of("index", row, "cells", cells);
  }

  private String tileStep(String sum, String x, String y) {
    if (arithmetic() || !type.floating()) {
      return exactStep(sum, x, y);
    }
    String product =
        algebra == Algebra.MAX_MIN ? "%2$s.blend(%3$s, %3$s.lt(%2$s))" : "%2$s.%4$s(%3$s)";
    String better = algebra == Algebra.MIN_PLUS ? "t%1$s.lt(%1$s)" : "%1$s.lt(t%1$s)";
    return ("var t%1$s = " + product + "; %1$s = %1$s.blend(t%1$s, " + better + ");")
        .formatted(sum, x, y, algebra.multiply);
  }

  /** Turns a sum that involved a halved infinity back into the infinity. */
  private String tileResult(String sum) {
    if (!halvesInfinity()) {
      return sum;
    }
    return "%1$s.blend(zero, %1$s.%2$s(ZERO / 4).eq(ZERO / 4))".formatted(sum, algebra.add);
  }

  private String exactStep(String sum, String x, String y) {
    String plain = "%s.%s(%s.%s(%s))".formatted(sum, algebra.add, x, algebra.multiply, y);
    return arithmetic() && type.floating()
        ? "%1$s = FUSED ? %2$s.fma(%3$s, %1$s) : %4$s;".formatted(sum, x, y, plain)
        : sum + " = " + plain + ";";
  }

  private List<Map<String, Object>> terms(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                Map.<String, Object>of(
                    "index", i, "exactStep", exactStep("s" + i, "x" + i, "y" + i)))
        .toList();
  }
}
