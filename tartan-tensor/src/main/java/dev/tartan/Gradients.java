package dev.tartan;

import static dev.tartan.internal.TensorHandle.tensor;
import static dev.tartan.internal.TensorHandle.tensors;
import static java.util.Objects.requireNonNull;

import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.trace.gradient.Tape;
import java.util.List;
import java.util.function.Function;

/**
 * The value of a loss at some inputs, and its gradient for each of them, by reverse-mode
 * differentiation.
 *
 * {@snippet :
 * var at = Gradients.of(in -> Elementwise.square(x.matmul(in.get(0)).sub(y)).mean(), List.of(w));
 * Tensor better = w.sub(at.gradients().get(0).mul(0.1));
 * }
 *
 * <p>The loss is ordinary code that runs once, so it may read values, branch and loop. It may also
 * call {@link #of} itself, which gives higher derivatives. The gradient for a complex input is the
 * derivative by its real part plus i times that by its imaginary part, as in PyTorch.
 */
public final class Gradients {
  private final Tensor value;
  private final List<Tensor> gradients;

  private Gradients(List<Tensor> all) {
    this.value = all.getFirst();
    this.gradients = all.subList(1, all.size());
  }

  /**
   * Calls a loss and differentiates it. Collective.
   *
   * @param loss takes stand-ins for the inputs, and returns a real 0-d tensor. Tensors that it
   *     captures and numbers that it reads are constants. Scopes that it opens free nothing
   * @param inputs of floating-point or complex types
   * @throws IllegalArgumentException if an operation without a derivative, such as a user's
   *     function or another semiring, lies between an input and the loss
   */
  public static Gradients of(Function<List<Tensor>, Tensor> loss, List<Tensor> inputs) {
    requireNonNull(loss, "the loss is null");
    return new Gradients(
        tensors(
            Tape.differentiate(
                in ->
                    TensorHandle.value(
                        requireNonNull(loss.apply(tensors(in)), "the loss returned null")),
                TensorHandle.valuesOf(inputs))));
  }

  /**
   * Returns the same elements as a constant, through which no gradient passes. Not collective, and
   * copies nothing.
   */
  public static Tensor stop(Tensor x) {
    return tensor(x, Tape.stop(TensorHandle.value(x)));
  }

  /** Returns what the loss returned. Not collective. */
  public Tensor value() {
    return value;
  }

  /**
   * Returns a dense tensor for each input, of its type, shape and distribution. That is zeros for
   * an input that the loss does not use. Not collective.
   */
  public List<Tensor> gradients() {
    return gradients;
  }

  /** Describes the tensors, without their elements. Not collective. */
  @Override
  public String toString() {
    return "Gradients(" + value + ", " + gradients + ")";
  }
}
