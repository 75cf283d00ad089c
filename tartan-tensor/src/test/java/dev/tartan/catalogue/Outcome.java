package dev.tartan.catalogue;

import dev.tartan.Tensor;
import dev.tartan.TensorData;
import dev.tartan.array.NdArray;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a call gave: its values, or its refusal. */
public final class Outcome {
  /** How two outcomes may differ, beyond the signs of zeros. */
  public enum Slack {
    /** By rounding errors of each element's own size. */
    ELEMENTWISE,
    /** By rounding errors of the size of the largest element. */
    NORMWISE,
    /** As {@link #ELEMENTWISE}; beside a part that overflowed, the other part is only rounding. */
    MODULUS,
    /**
     * As {@link #ELEMENTWISE}, but an unstored zero may annihilate what makes the expected element
     * NaN, and one that is infinite may be NaN, since only a fused multiply-add hides a product's
     * overflow.
     */
    PRODUCTS
  }

  private static final double DOUBLE_ERROR = 1e-11;
  private static final double SINGLE_ERROR = 1e-4;

  private final List<Value> values;
  private final @Nullable RuntimeException refusal;

  private Outcome(List<Value> values, @Nullable RuntimeException refusal) {
    this.values = values;
    this.refusal = refusal;
  }

  /** Makes a call, and copies its results to every rank. Collective. */
  public static Outcome of(Supplier<Object> call) {
    Object result;
    try {
      result = call.get();
    } catch (RuntimeException refusal) {
      return new Outcome(List.of(), refusal);
    }
    return new Outcome(parts(result).stream().map(Outcome::value).toList(), null);
  }

  /** Takes lists and records apart. */
  public static List<Object> parts(Object result) {
    List<Object> parts = new ArrayList<>();
    switch (result) {
      case Tensor _, NdArray _ -> parts.add(result);
      case List<?> list -> list.forEach(element -> parts.addAll(parts(element)));
      case Record record -> {
        for (RecordComponent component : record.getClass().getRecordComponents()) {
          parts.addAll(parts(read(component, record)));
        }
      }
      default -> parts.add(result);
    }
    return parts;
  }

  private static Object read(RecordComponent component, Record record) {
    try {
      return component.getAccessor().invoke(record);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(component.toString(), e);
    }
  }

  private static Value value(Object part) {
    return switch (part) {
      case Tensor tensor -> new Value(TensorData.allGather(tensor));
      case NdArray array -> new Value(array);
      case double[] numbers -> new Value(NdArray.of(numbers));
      case long[] numbers -> new Value(NdArray.of(numbers));
      case Double number -> new Value(NdArray.of(new double[] {number}));
      default -> new Value(part.toString());
    };
  }

  public Optional<RuntimeException> refusal() {
    return Optional.ofNullable(refusal);
  }

  /** Says how this differs from what was expected. Refusals must only have the same type. */
  public Optional<String> differenceFrom(Outcome expected, Slack slack) {
    return differenceFrom(expected, slack, 0);
  }

  /** The same, where any element may also be off by {@code floor}. */
  public Optional<String> differenceFrom(Outcome expected, Slack slack, double floor) {
    if (!summary().equals(expected.summary())) {
      return Optional.of("expected " + expected + " but got " + this);
    }
    return IntStream.range(0, values.size())
        .mapToObj(part -> difference(expected.values.get(part), values.get(part), slack, floor))
        .flatMap(Optional::stream)
        .findFirst();
  }

  private Object summary() {
    return refusal != null ? refusal.getClass() : values.stream().map(value -> value.kind).toList();
  }

  private static Optional<String> difference(
      Value expected, Value actual, Slack slack, double floor) {
    int first = Arrays.mismatch(expected.integers, actual.integers);
    if (first >= 0) {
      return describe(first, expected.integers[first], actual.integers[first]);
    }
    int count = expected.real.length;
    double largest = IntStream.range(0, count).mapToDouble(expected::size).max().orElse(0);
    for (int at = 0; at < count; at++) {
      double size = slack == Slack.NORMWISE ? largest : expected.size(at);
      double allowed = floor + size * (expected.single ? SINGLE_ERROR : DOUBLE_ERROR);
      boolean equal =
          (expected.isNaN(at) && actual.isNaN(at))
              || (isNear(expected.real[at], actual.real[at], allowed)
                  && isNear(expected.imaginary[at], actual.imaginary[at], allowed));
      equal |= slack == Slack.MODULUS && expected.sharesAnInfinity(actual, at);
      boolean excused = expected.isNaN(at) || (expected.isInfinite(at) && actual.isNaN(at));
      if (!equal && !(slack == Slack.PRODUCTS && excused)) {
        return describe(at, expected.format(at), actual.format(at));
      }
    }
    return Optional.empty();
  }

  private static boolean isNear(double expected, double actual, double allowed) {
    return expected == actual || Math.abs(expected - actual) <= allowed;
  }

  private static Optional<String> describe(int at, Object expected, Object actual) {
    return Optional.of("element " + at + " should be " + expected + " but is " + actual);
  }

  @Override
  public String toString() {
    return String.valueOf(refusal != null ? refusal : summary());
  }
}
