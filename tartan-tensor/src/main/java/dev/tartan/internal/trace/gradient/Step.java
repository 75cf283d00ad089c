package dev.tartan.internal.trace.gradient;

import static java.util.Objects.requireNonNull;

import dev.tartan.internal.op.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One noted operation, as its rule sees it.
 *
 * <p>A slope has its value's element type, and any shape that broadcasts to its value's. So the
 * slope of a sum's operand stays one number, and keeps a sparse formula sparse.
 */
final class Step {
  /**
   * Returns each operand's slope, or null where there is none. One may still have a wider type than
   * its operand, and axes along which that was broadcast.
   */
  interface Rule {
    List<@Nullable Value> pullBack(Step step);
  }

  /** Gives one operand's slope. */
  interface ByOperand {
    @Nullable Value slope(int operand);
  }

  final List<Value> operands;
  final List<Value> results;
  private final Rule rule;
  private final boolean[] wanted;
  private List<@Nullable Value> incoming = List.of();

  Step(Rule rule, List<Value> operands, boolean[] wanted, List<Value> results) {
    this.rule = rule;
    this.operands = operands;
    this.wanted = wanted;
    this.results = results;
  }

  /** Returns the rule of an operation that has no derivative. */
  static Rule refusing(String name) {
    return _ -> {
      throw noDerivative(name);
    };
  }

  static IllegalArgumentException noDerivative(String name) {
    return new IllegalArgumentException(
        name
            + " has no derivative, but lies between an input and the loss; write it with other"
            + " operations, or pass its operands through Gradients.stop to make it a constant");
  }

  List<@Nullable Value> pullBack(List<@Nullable Value> slopes) {
    incoming = slopes;
    List<@Nullable Value> raw = rule.pullBack(this);
    return each(
        i -> {
          Value slope = raw.get(i);
          return slope == null ? null : Slopes.fitted(slope, operand(i));
        });
  }

  /** Asks for the slopes of just those operands that vary. */
  List<@Nullable Value> each(ByOperand rule) {
    List<@Nullable Value> slopes = new ArrayList<>(wanted.length);
    for (int i = 0; i < wanted.length; i++) {
      slopes.add(wanted[i] ? rule.slope(i) : null);
    }
    return slopes;
  }

  boolean wants(int operand) {
    return wanted[operand];
  }

  Value operand(int position) {
    return operands.get(position);
  }

  Value result() {
    return results.getFirst();
  }

  /** Returns the first result's slope, in a shape that broadcasts to the result's. */
  Value compactSlope() {
    return requireNonNull(incoming.getFirst());
  }

  /** Returns the first result's slope in the result's shape. It is sparse only if the result is. */
  Value slope() {
    return Slopes.spread(compactSlope(), result());
  }

  /** As {@link #slope}, for all results; null for those that the loss does not use. */
  List<@Nullable Value> slopes() {
    List<@Nullable Value> all = new ArrayList<>();
    for (Value result : results) {
      Value slope = incoming.get(all.size());
      all.add(slope == null ? null : Slopes.spread(slope, result));
    }
    return all;
  }
}
