package dev.tartan.internal.op;

import dev.tartan.array.DType;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.Problem;
import dev.tartan.plan.internal.spec.Equation;
import dev.tartan.plan.internal.spec.Spec;
import dev.tartan.plan.internal.spec.Subscripts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An einsum. The operands are the factors, then the addend and the mask if there are any.
 *
 * @param beta the addend's factor, a Double or a Long; null if there is no addend
 * @param distribution where the result must lie, if anywhere
 */
public record Contract(
    Spec spec,
    SemiringOps semiring,
    @Nullable Number beta,
    Masking masking,
    @Nullable Distribution distribution,
    Problem.Format format,
    long memoryBytes)
    implements Primitive {
  /** Stands for what the machine has left. */
  public static final long DEFAULT_MEMORY = -1;

  /** Where the product is kept. */
  public enum Masking {
    NONE,
    WHERE_SET,
    WHERE_ZERO
  }

  /** Returns the product over plus-times, with no options. */
  public static Contract of(Spec spec) {
    return new Contract(
        spec,
        SemiringOps.of(Semiring.PLUS_TIMES),
        null,
        Masking.NONE,
        null,
        Problem.Format.NATURAL,
        DEFAULT_MEMORY);
  }

  /** Computes a product with no options, of factors from any worlds that may meet. */
  public static Value product(Spec spec, List<Value> factors) {
    List<Value> operands = Worlds.common(factors);
    return of(spec).on(operands.getFirst().world(), operands).getFirst();
  }

  public Contract over(SemiringOps other) {
    return new Contract(spec, other, beta, masking, distribution, format, memoryBytes);
  }

  public Contract plus(Number factor) {
    return new Contract(spec, semiring, factor, masking, distribution, format, memoryBytes);
  }

  public Contract masked(Masking where) {
    return new Contract(spec, semiring, beta, where, distribution, format, memoryBytes);
  }

  public Contract giving(@Nullable Distribution target, Problem.Format stored, long bytes) {
    return new Contract(spec, semiring, beta, masking, target, stored, bytes);
  }

  /** Returns how many of so many operands are factors. */
  public int factors(int operands) {
    return operands - (beta == null ? 0 : 1) - (masking == Masking.NONE ? 0 : 1);
  }

  /** Binds the spec to the shapes of all operands, the addend and the mask among them. */
  public Equation equation(List<long[]> shapes) {
    int factors = factors(shapes.size());
    return Equation.of(spec, shapes.subList(0, factors), beta == null ? null : shapes.get(factors));
  }

  /** Returns the type of all arithmetic, given the common type of the factors and the addend. */
  public DType dtype(DType common) {
    // Outside plus-times an integer's limits are infinities, which widening would make finite.
    boolean widens =
        beta instanceof Double real
            && IntegerLimits.isIntegral(common)
            && (semiring.kind() == SemiringOps.Kind.PLUS_TIMES || real != Math.rint(real));
    return semiring.computeType(widens ? DType.FLOAT64 : common);
  }

  /** Returns whether a mask is sparse and true where unstored, so that its negation is used. */
  public static boolean negates(Storage storage, @Nullable Scalar fill) {
    return storage == Storage.SPARSE && fill != null && !fill.isZero();
  }

  public IllegalArgumentException error(String cause) {
    return Subscripts.error(spec.text(), cause);
  }

  @Override
  public String name() {
    return "einsum " + Subscripts.quote(spec.text());
  }

  @Override
  public boolean mayFail() {
    return semiring.kind() == SemiringOps.Kind.USER_DOUBLE
        || semiring.kind() == SemiringOps.Kind.USER_LONG;
  }

  @Override
  public List<TensorType> infer(List<TensorType> operands) {
    List<TensorType> factors = operands.subList(0, factors(operands.size()));
    List<TensorType> summed = operands.subList(0, factors.size() + (beta == null ? 0 : 1));
    DType dtype =
        dtype(summed.stream().map(TensorType::dtype).reduce(DType::promote).orElseThrow());
    Equation equation = equation(operands.stream().map(TensorType::shape).toList());
    TensorType last = operands.getLast();
    boolean hasPattern =
        masking != Masking.NONE
            && last.isSparse()
            && (masking == Masking.WHERE_ZERO) == negates(last.storage(), last.fill());
    boolean sparse =
        format.isSparse(
            equation,
            factors.stream().map(TensorType::isSparse).toList(),
            beta != null && !summed.getLast().isSparse(),
            hasPattern);
    long[] shape = equation.shape(equation.written());
    return List.of(
        sparse
            ? TensorType.sparse(dtype, Scalar.zeroOf(semiring, dtype), shape)
            : TensorType.dense(dtype, shape));
  }
}
