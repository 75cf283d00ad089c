package dev.tartan.internal.composite.krylov;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.composite.linalg.Operands;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.contract.Machines;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Value;
import dev.tartan.linalg.internal.krylov.Progress;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One call of an iterative method, apart from its operator and vector.
 *
 * @param subspace 0 for the method's default
 */
public record Request(
    String method,
    double tolerance,
    int maxSteps,
    @Nullable Value start,
    @Nullable TensorOperator preconditioner,
    @Nullable TensorOperator mass,
    int subspace,
    Progress.Listener listener) {
  private static final Progress.Listener SILENT = (_, _) -> {};

  /** Returns a request with no options. */
  public static Request of(String method, double tolerance, int maxSteps) {
    return new Request(method, tolerance, maxSteps, null, null, null, 0, SILENT);
  }

  /** Returns the request for a solve that the user did not ask for, as a gradient's is. */
  public Request forAnotherSide() {
    return new Request(method, tolerance, maxSteps, null, preconditioner, mass, subspace, SILENT);
  }

  /** Refuses a call that would have to be recorded. */
  public static void requireEager(String call, String reason) {
    if (Interpreters.defers()) {
      throw new IllegalStateException(
          ("%s cannot run inside a Compiled function or its repeat, as %s; call it outside. An"
                  + " operator or a preconditioner may itself be compiled")
              .formatted(call, reason));
    }
  }

  /** What the listener allocates is the user's to keep. */
  Progress progress() {
    return new Progress(
        method,
        tolerance,
        maxSteps,
        (steps, residual) ->
            MemoryScope.asUser(
                () -> {
                  listener.stepped(steps, residual);
                  return steps;
                }));
  }

  /** Runs the method's work, and frees all that it allocated but the result. */
  <T> T run(Value vector, Supplier<T> work) {
    requireEager(method, "the number of its steps depends on the elements");
    return Interpreters.steps(vector, work);
  }

  /** Returns the space of an operator's images, in the type that they have with the vector. */
  TensorSpace spaceOf(TensorOperator a, Value vector) {
    try (MemoryScope _ = MemoryScope.open()) {
      Value given = vector.toDense().astype(Operands.resultType(vector));
      Value image = a.image(given);
      DType dtype = given.dtype().promote(Operands.resultType(image));
      return new TensorSpace(image, dtype);
    }
  }

  /** As {@link #spaceOf}, for an operator that must keep the shape. */
  TensorSpace squareSpaceOf(TensorOperator a, Value vector) {
    TensorSpace space = spaceOf(a, vector);
    if (!Arrays.equals(space.shape(), vector.shape())) {
      throw new IllegalArgumentException(
          "the operator turned shape %s into %s, but %s needs a square one"
              .formatted(Axes.format(vector.shape()), Axes.format(space.shape()), method));
    }
    return space;
  }

  BoundOperator bind(TensorOperator a, TensorSpace inputs, TensorSpace outputs) {
    return new BoundOperator(a, inputs, outputs, "the operator of " + method);
  }

  @Nullable BoundOperator preconditionerIn(TensorSpace space) {
    return BoundOperator.within(space, preconditioner, "the preconditioner of " + method);
  }

  @Nullable Strided startIn(TensorSpace space) {
    return start == null ? null : space.part(start, "the start vector of " + method);
  }

  /** Ranks must branch alike, and BLAS gives the same bits only on equally many threads. */
  static <T> T onEqualThreads(TensorSpace space, Supplier<T> work) {
    RankWorld world = space.world();
    int least = world.size() == 1 ? Integer.MAX_VALUE : Machines.of(world).threads();
    try (Parallel.Budget _ = Parallel.limit(Math.min(Parallel.threads(), least))) {
      return work.get();
    }
  }
}
