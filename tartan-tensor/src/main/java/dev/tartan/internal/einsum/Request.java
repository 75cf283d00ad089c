package dev.tartan.internal.einsum;

import static java.util.Objects.requireNonNull;

import dev.tartan.Einsum;
import dev.tartan.Tensor;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.layout.Distribution;
import dev.tartan.plan.internal.Problem.Format;
import dev.tartan.plan.internal.program.Program;
import dev.tartan.plan.internal.spec.Spec;
import dev.tartan.plan.internal.spec.Subscripts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link Einsum}: what the caller asked for, not yet checked. */
public final class Request implements Einsum {
  static final long DEFAULT_MEMORY = -1;

  /** The arguments of {@code plus}; beta is a Double or a Long. */
  record Addend(Number beta, Tensor tensor) {}

  /** The argument of {@code mask} or {@code maskComplement}. */
  record Selection(Tensor tensor, boolean complemented) {}

  final Spec spec;
  final List<Tensor> operands;

  // Each option is set only on a fresh copy, before that is returned.
  SemiringOps semiring = SemiringOps.of(Semiring.PLUS_TIMES);
  @Nullable Addend addend;
  @Nullable Selection selection;
  @Nullable Distribution distribution;
  Format format = Format.NATURAL;
  long memoryBytes = DEFAULT_MEMORY;

  private Request(Spec spec, List<Tensor> operands) {
    this.spec = spec;
    this.operands = operands;
  }

  /** A product with no options. */
  public static Request of(String spec, List<? extends Tensor> operands) {
    return of(Spec.of(requireNonNull(spec, "spec")), operands);
  }

  /** A product with no options, in either notation. */
  public static Request of(Spec spec, List<? extends Tensor> operands) {
    Request request = new Request(spec, List.copyOf(operands));
    if (operands.isEmpty()) {
      throw request.error("it needs at least one operand");
    }
    return request;
  }

  private Request copy() {
    Request copy = new Request(spec, operands);
    copy.semiring = semiring;
    copy.addend = addend;
    copy.selection = selection;
    copy.distribution = distribution;
    copy.format = format;
    copy.memoryBytes = memoryBytes;
    return copy;
  }

  @Override
  public Request over(Semiring newSemiring) {
    Request copy = copy();
    copy.semiring = SemiringOps.of(newSemiring);
    return copy;
  }

  @Override
  public Request plus(double beta, Tensor c) {
    return adding(beta, c);
  }

  @Override
  public Request plus(long beta, Tensor c) {
    return adding(beta, c);
  }

  private Request adding(Number beta, Tensor c) {
    if (addend != null) {
      throw error("plus was called twice, but an einsum has one addend; add the tensors first");
    }
    Request copy = copy();
    copy.addend = new Addend(beta, requireNonNull(c, "c"));
    return copy;
  }

  @Override
  public Request mask(Tensor mask) {
    return selecting(mask, false);
  }

  @Override
  public Request maskComplement(Tensor mask) {
    return selecting(mask, true);
  }

  private Request selecting(Tensor mask, boolean complemented) {
    Request copy = copy();
    copy.selection = new Selection(requireNonNull(mask, "mask"), complemented);
    return copy;
  }

  @Override
  public Request memory(long bytes) {
    if (bytes < 0) {
      throw error("the memory budget is " + bytes + " bytes, but cannot be negative");
    }
    Request copy = copy();
    copy.memoryBytes = bytes;
    return copy;
  }

  @Override
  public Request distributed(Distribution target) {
    Request copy = copy();
    copy.distribution = requireNonNull(target, "distribution");
    return copy;
  }

  @Override
  public Request sparseOutput() {
    return stored(Format.SPARSE);
  }

  @Override
  public Request denseOutput() {
    return stored(Format.DENSE);
  }

  private Request stored(Format newFormat) {
    Request copy = copy();
    copy.format = newFormat;
    return copy;
  }

  @Override
  public Program plan() {
    return Plans.of(new Arguments(this));
  }

  @Override
  public Tensor evaluate() {
    Arguments arguments = new Arguments(this);
    return new Evaluation(arguments, Plans.of(arguments), Timeline.NONE).run();
  }

  /** Runs another plan for this einsum's problem, such as a candidate that was not chosen. */
  public Tensor evaluate(Program program) {
    return new Evaluation(new Arguments(this), program, Timeline.NONE).run();
  }

  IllegalArgumentException error(String cause) {
    return Subscripts.error(spec.text(), cause);
  }

  @Override
  public String toString() {
    return "Einsum(" + Subscripts.quote(spec.text()) + " over " + semiring + ")";
  }
}
