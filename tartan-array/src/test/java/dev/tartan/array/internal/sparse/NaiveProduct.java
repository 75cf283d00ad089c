package dev.tartan.array.internal.sparse;

import dev.tartan.array.Semiring;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.Collectors;

/** A contraction as a join of maps, with a semiring's arithmetic written out again. */
record NaiveProduct(Semiring semiring, DoubleBinaryOperator add, DoubleBinaryOperator multiply) {
  static final NaiveProduct PLUS_TIMES =
      new NaiveProduct(Semiring.PLUS_TIMES, Double::sum, (x, y) -> x * y);

  static final List<NaiveProduct> ALL =
      List.of(
          PLUS_TIMES,
          new NaiveProduct(Semiring.MIN_PLUS, Math::min, Double::sum),
          new NaiveProduct(Semiring.MAX_PLUS, Math::max, Double::sum),
          new NaiveProduct(Semiring.MAX_TIMES, Math::max, (x, y) -> x * y),
          new NaiveProduct(Semiring.MAX_MIN, Math::max, Math::min),
          new NaiveProduct(Semiring.OR_AND, Math::max, Math::min),
          new NaiveProduct(
              Semiring.ofDouble(
                  "min-max",
                  Double.POSITIVE_INFINITY,
                  Math::min,
                  Double.NEGATIVE_INFINITY,
                  Math::max),
              Math::min,
              Math::max),
          new NaiveProduct(
              Semiring.ofLong("xor-and", 0, (x, y) -> x ^ y, -1, (x, y) -> x & y),
              (x, y) -> (long) x ^ (long) y,
              (x, y) -> (long) x & (long) y));

  record Operand(Map<List<Long>, Double> entries, List<Integer> labels) {}

  private record Partial(Map<Integer, Long> indices, double product) {}

  Map<List<Long>, Double> contract(List<Operand> operands, int[] output) {
    List<Partial> partials = List.of(new Partial(Map.of(), Double.NaN));
    for (Operand operand : operands) {
      partials = join(partials, operand);
    }
    Map<List<Long>, Double> result = new HashMap<>();
    for (Partial partial : partials) {
      List<Long> position = Arrays.stream(output).mapToObj(partial.indices()::get).toList();
      result.merge(position, partial.product(), add::applyAsDouble);
    }
    return result;
  }

  private List<Partial> join(List<Partial> partials, Operand operand) {
    List<Partial> joined = new ArrayList<>();
    List<Integer> labels = operand.labels();
    List<Integer> bound =
        labels.stream()
            .filter(
                label -> !partials.isEmpty() && partials.getFirst().indices().containsKey(label))
            .toList();
    Map<List<Long>, List<List<Long>>> byBound =
        operand.entries().keySet().stream()
            .collect(
                Collectors.groupingBy(
                    at -> bound.stream().map(label -> at.get(labels.indexOf(label))).toList()));
    for (Partial partial : partials) {
      List<Long> key = bound.stream().map(partial.indices()::get).toList();
      for (List<Long> position : byBound.getOrDefault(key, List.of())) {
        Map<Integer, Long> indices = new HashMap<>(partial.indices());
        boolean consistent = true;
        for (int axis = 0; axis < labels.size(); axis++) {
          Long earlier = indices.put(labels.get(axis), position.get(axis));
          consistent &= earlier == null || earlier.equals(position.get(axis));
        }
        if (consistent) {
          joined.add(
              new Partial(indices, times(partial.product(), operand.entries().get(position))));
        }
      }
    }
    return joined;
  }

  /** NaN stands for the empty product. */
  private double times(double product, double value) {
    double factor = semiring.equals(Semiring.OR_AND) ? Math.signum(value) : value;
    return Double.isNaN(product) ? factor : multiply.applyAsDouble(product, factor);
  }
}
