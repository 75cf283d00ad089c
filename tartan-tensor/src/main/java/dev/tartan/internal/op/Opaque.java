package dev.tartan.internal.op;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An operation that brings its own rule, such as a sort or a factorization. It is always computed
 * whole. Its name and settings, and not its body, say which operation it is.
 *
 * @param results null if their shapes depend on the elements, so that it cannot be recorded
 */
public record Opaque(
    String name, List<?> settings, @Nullable List<TensorType> results, Reach reach, Body body)
    implements Primitive {
  /** How the ranks hear of a failure on one of them. */
  public enum Reach {
    /** They do not, as it is not collective. */
    LOCAL,
    /** Before each exchange and at the end, if an operand is large enough to run out of memory. */
    COLLECTIVE
  }

  /** Computes the results from computed operands, with any primitives and rules. */
  public interface Body {
    List<? extends Value> run(List<Value> operands);
  }

  /** Applies a collective operation with one result to operands of one world. */
  public static Value one(
      String name,
      List<?> settings,
      @Nullable TensorType result,
      Function<List<Value>, Value> body,
      Value... operands) {
    return new Opaque(
            name,
            settings,
            result == null ? null : List.of(result),
            Reach.COLLECTIVE,
            in -> List.of(body.apply(in)))
        .on(operands);
  }

  /** As {@link #one}, for several results. */
  public static List<Value> many(
      String name,
      List<?> settings,
      @Nullable List<TensorType> results,
      Body body,
      Value... operands) {
    return new Opaque(name, settings, results, Reach.COLLECTIVE, body)
        .on(operands[0].world(), List.of(operands));
  }

  @Override
  public @Nullable List<TensorType> infer(List<TensorType> operands) {
    return results;
  }

  @Override
  public boolean mayFail() {
    return true;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Opaque that && name.equals(that.name) && settings.equals(that.settings);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, settings);
  }
}
