package dev.tartan;

import static java.util.Objects.requireNonNull;

import dev.tartan.array.Semiring;
import dev.tartan.internal.EinsumHandle;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.Plan;
import dev.tartan.plan.internal.spec.Spec;
import java.util.List;

/**
 * A contraction of dense, sparse and {@link Tiled} tensors, in the notation of {@code
 * numpy.einsum}.
 *
 * {@snippet :
 * Tensor product = Einsum.of("ik,kj->ij", a, b).evaluate();
 * Einsum twoHops = Einsum.of("ik,kj->ij", roads, roads).over(Semiring.MIN_PLUS);
 * world.println(twoHops.plan());
 * }
 *
 * <p>An einsum is an immutable description: each option returns a new one, copies no data and is
 * not collective. Only {@link #evaluate} computes. It and {@link #plan} check the spec and the
 * options, and throw {@link IllegalArgumentException} on all ranks alike.
 *
 * <p>The result is sparse if every operand is, or if a sparse operand has exactly the output's
 * indices; a scalar is dense. {@link #plus} and {@link #mask} say how they change that. A sparse
 * operand's fill must be the semiring's zero, and its unstored entries annihilate even NaN and
 * infinity.
 */
public sealed interface Einsum permits EinsumHandle {
  /**
   * Describes a contraction. The spec may leave out the output, repeat an index, use {@code ...}
   * and use as an index any character but a blank and {@code , . - >}. Axes of size 1 broadcast,
   * and types promote as in NumPy.
   *
   * <p>An index that the output repeats writes a diagonal, with the semiring's zero off it: {@code
   * i->ii}. One that only the output has is broadcast, with its extent from the tensor given to
   * {@link #plus}: {@code i->ij}.
   */
  static Einsum of(String spec, Tensor... operands) {
    return of(spec, List.of(operands));
  }

  /** As {@link #of(String, Tensor...)}, for a list of operands. */
  static Einsum of(String spec, List<? extends Tensor> operands) {
    return EinsumHandle.of(Spec.of(requireNonNull(spec, "spec")), operands);
  }

  /**
   * Describes a contraction whose indices are integers, of any size or sign: a list for each
   * operand, with a label for each of its axes, and a list for the result. Otherwise as {@link
   * #of(String, Tensor...)}. Not collective.
   *
   * {@snippet :
   * Einsum.ofLabels(List.of(List.of(0, 2), List.of(2, 1)), List.of(0, 1), List.of(a, b));
   * }
   */
  static Einsum ofLabels(
      List<List<Integer>> labels, List<Integer> output, List<? extends Tensor> operands) {
    return EinsumHandle.of(Spec.ofLabels(labels, List.copyOf(output)), operands);
  }

  /**
   * As {@link #ofLabels(List, List, List)}, where the result has the labels that occur once, in
   * ascending order. Not collective.
   */
  static Einsum ofLabels(List<List<Integer>> labels, List<? extends Tensor> operands) {
    return EinsumHandle.of(Spec.ofLabels(labels, null), operands);
  }

  /** Uses this addition and multiplication in place of {@link Semiring#PLUS_TIMES}. */
  Einsum over(Semiring semiring);

  /**
   * Computes {@code beta ⊗ c ⊕ product}, for a {@code c} of the result's shape, which is left
   * unchanged. The result lies where {@code c} does, and is dense if {@code c} is. Integers become
   * FLOAT64 if {@code beta} has a fraction, and always under plus-times. If {@code beta} is the
   * semiring's zero, the values of {@code c} are ignored, even NaN.
   */
  Einsum plus(double beta, Tensor c);

  /** As {@link #plus(double, Tensor)}, with a {@code beta} that never changes the type. */
  Einsum plus(long beta, Tensor c);

  /**
   * Keeps the product only where {@code mask}, which has the result's shape, is not zero; elsewhere
   * it is the semiring's zero. A sparse mask with fill 0 confines the work to its entries and makes
   * the result sparse. The mask does not touch what {@code plus} adds, and replaces an earlier one.
   */
  Einsum mask(Tensor mask);

  /** As {@link #mask}, but keeps the product only where {@code mask} is zero. */
  Einsum maskComplement(Tensor mask);

  /**
   * Limits the off-heap memory that each rank may use beyond the operands, the result included. The
   * plan then trades time for memory. For sparse results the limit rests on estimated densities.
   */
  Einsum memory(long bytes);

  /** Gives the result this distribution, in place of the one that is cheapest to reach. */
  Einsum distributed(Distribution distribution);

  /** Makes the result sparse, with the semiring's zero as its fill. */
  Einsum sparseOutput();

  /** Makes the result dense. */
  Einsum denseOutput();

  /**
   * Averages the result, with what {@code plus} adds, over all orders of some of its axes, as
   * {@link Tiled#symmetrize} does. It is then tiled, unless {@link #denseOutput} or {@link
   * #distributed} asks for a dense one. The plan ends before the averaging. Not collective.
   */
  Einsum symmetrize(int... axes);

  /** As {@link #symmetrize}, with the sign of each order. Not collective. */
  Einsum antisymmetrize(int... axes);

  /**
   * Returns the fastest plan within the memory budget, which is the one that {@link #evaluate}
   * runs. Plans are cached, so a loop plans once. Not collective.
   */
  Plan plan();

  /** Computes the result. One that only permutes a dense operand is a view of it. Collective. */
  Tensor evaluate();
}
