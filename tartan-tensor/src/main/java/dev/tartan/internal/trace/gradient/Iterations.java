package dev.tartan.internal.trace.gradient;

import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Value;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Runs iterative methods, which overwrite their vectors, where no tape sees their steps. What a
 * tape notes in their place is how the result depends on the problem.
 */
public final class Iterations {
  private Iterations() {}

  /**
   * Solves {@code a x = b} for a Hermitian operator. A change in b or in whatever the operator
   * reads changes x by the solution for the change in {@code b - a x}, so a slope passes back
   * through one more solve.
   *
   * @param solver is first called for b, and later for slopes
   */
  public static Value solve(UnaryOperator<Value> a, Value b, UnaryOperator<Value> solver) {
    if (!(Interpreters.recording() instanceof Tape tape)) {
      return solver.apply(b);
    }
    Value x = tape.outside(() -> solve(a, b, solver));
    Value residual = b.sub(a.apply(x));
    Value result = tape.outside(() -> Tape.alias(x));
    tape.note(
        step -> step.each(_ -> solve(a, step.slope(), solver)), List.of(residual), List.of(result));
    return result;
  }

  /** Runs a method without a derivative, whose results depend on a vector and an operator. */
  public static List<Value> withoutDerivative(
      String name, UnaryOperator<Value> a, Value start, Supplier<List<Value>> method) {
    if (!(Interpreters.recording() instanceof Tape tape)) {
      return method.get();
    }
    List<Value> results = tape.outside(() -> withoutDerivative(name, a, start, method));
    tape.note(Step.refusing(name), List.of(start, a.apply(start)), results);
    return results;
  }
}
