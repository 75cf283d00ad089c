package dev.tartan;

import static java.util.Objects.requireNonNull;

import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.trace.CompiledFunction;
import java.util.List;
import java.util.function.Function;

/**
 * A function of tensors that is recorded once and then runs as a whole: chains of operations become
 * single loops, buffers are reused, and {@code with} writes in place where nobody could tell.
 *
 * {@snippet :
 * Compiled step = Compiled.of(in -> {
 *   Tensor u = in.get(0);
 *   Tensor mean = u.get(":-2").add(u.get("2:")).mul(0.5);
 *   return List.of(u.with(Index.of("1:-1"), mean));
 * });
 * Tensor last = step.repeat(1000, List.of(u)).getFirst();
 * }
 *
 * <p>The results equal those of calling the function, up to rounding, and have the same types and
 * distributions. The caller's tensors never change, and the results join the caller's scope.
 * Threads may share a compiled function, and {@code -Dtartan.compile=false} makes it an ordinary
 * call.
 *
 * <p>The function's Java code runs only while it is recorded: once for each set of input types and
 * distributions. Numbers and tensors that it captures are fixed then; pass what changes as an
 * input. Random draws advance on every run. Reading a tensor's elements inside it, or a call whose
 * shape depends on them, throws {@link IllegalStateException} on all ranks.
 *
 * <p>A function that uses a {@link Tiled} tensor is an ordinary call every time, and has no plan.
 */
public final class Compiled {
  private final CompiledFunction function;

  private Compiled(CompiledFunction function) {
    this.function = function;
  }

  /** Wraps a function, which is not called yet. Not collective. */
  public static Compiled of(Function<List<Tensor>, List<Tensor>> function) {
    requireNonNull(function, "function");
    return new Compiled(
        new CompiledFunction(
            in ->
                TensorHandle.valuesOf(
                    requireNonNull(
                        function.apply(TensorHandle.tensors(in)), "the function returned null"))));
  }

  /** Returns the function's results for these inputs. Collective. */
  public List<Tensor> apply(List<Tensor> inputs) {
    return TensorHandle.tensors(function.apply(TensorHandle.valuesOf(inputs)));
  }

  /**
   * Applies the function {@code count} times, each time to the results of the last, of which there
   * must be as many as inputs. What does not change between steps is computed once. Collective.
   */
  public List<Tensor> repeat(int count, List<Tensor> inputs) {
    return TensorHandle.tensors(function.repeat(count, TensorHandle.valuesOf(inputs)));
  }

  /**
   * Describes what {@link #apply} would do with these inputs, and computes nothing. Not collective,
   * unless the function itself uses a communicator: it is recorded now if it has not been yet.
   */
  public CompiledPlan plan(List<Tensor> inputs) {
    return new CompiledPlan(function.plan(TensorHandle.valuesOf(inputs)));
  }
}
