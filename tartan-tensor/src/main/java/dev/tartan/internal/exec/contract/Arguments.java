package dev.tartan.internal.exec.contract;

import static java.util.Objects.requireNonNullElse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.op.Contract;
import dev.tartan.internal.op.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A contraction's operands, with their types and fills checked. Nothing communicates. */
final class Arguments {
  final Contract request;
  final SemiringOps semiring;
  final RankWorld world;
  final List<Value> operands;
  final @Nullable Value addend;
  final @Nullable Value mask;

  /** The operands, and then the addend and the mask if there are any. */
  final List<Value> tensors;

  /** The type of all arithmetic, and of the result. */
  final DType dtype;

  Arguments(Contract request, List<Value> all) {
    this.request = request;
    this.semiring = request.semiring();
    int count = request.factors(all.size());
    this.world = (RankWorld) all.getFirst().world();
    this.tensors = all;
    this.operands = all.size() == count ? all : all.subList(0, count);
    this.addend = request.beta() == null ? null : all.get(count);
    this.mask = request.masking() == Contract.Masking.NONE ? null : all.getLast();
    DType common = DType.BOOL;
    for (int position = 0; position < count + (addend == null ? 0 : 1); position++) {
      common = common.promote(all.get(position).dtype());
    }
    this.dtype = request.dtype(common);
    for (int position = 0; position < count + (addend == null ? 0 : 1); position++) {
      requireZeroFill(all.get(position), position);
    }
    requireBetaInRange();
  }

  private void requireBetaInRange() {
    Number beta = request.beta();
    if (beta != null && dtype.isInteger()) {
      long whole = beta.longValue();
      if (Double.isFinite(beta.doubleValue())
          && (whole < IntegerLimits.min(dtype) || whole > IntegerLimits.max(dtype))) {
        throw request.error(
            "beta is " + beta + ", out of range for " + dtype + "; widen a tensor with astype");
      }
    }
  }

  private void requireZeroFill(Value tensor, int position) {
    Scalar fill = tensor.fill();
    if (tensor.isSparse() && fill != null) {
      Scalar zero = Scalar.zeroOf(semiring, tensor.dtype());
      String name = position < operands.size() ? "operand " + position : "the addend";
      if (!standsForZero(zero)) {
        throw request.error(
            "%s is sparse and %s, which cannot hold the zero of %s; call astype and withFill, or else toDense"
                .formatted(name, tensor.dtype(), semiring));
      }
      if (!fill.sameNumber(zero)) {
        throw request.error(
            "%s is sparse with fill %s, but the zero of %s is %s; call withFill if its unstored entries mean that, or else toDense"
                .formatted(name, fill, semiring, zero));
      }
    }
  }

  /** Whether a type's nearest element to the zero means it; true and an unsigned 0 are numbers. */
  private boolean standsForZero(Scalar nearest) {
    DType own = nearest.dtype();
    return own == dtype
        || !IntegerLimits.isIntegral(own)
        || nearest.real() == semiring.zero()
        || (own.isInteger() && Double.isInfinite(semiring.zero()) && !nearest.isZero());
  }

  /** The factor of the addend. */
  Scalar beta() {
    Number beta = requireNonNullElse(request.beta(), 0L);
    if (dtype == DType.BOOL) {
      return Scalar.of(dtype, beta.doubleValue() == 0 ? 0 : 1);
    }
    return beta instanceof Long whole
        ? Scalar.of(dtype, whole.longValue())
        : Scalar.of(dtype, beta.doubleValue());
  }

  /** The semiring's zero. */
  Scalar zero() {
    return Scalar.zeroOf(semiring, dtype);
  }

  /** Whether the mask is sparse and true where unstored, so that kernels are given its negation. */
  boolean negatesMask() {
    return mask != null && Contract.negates(mask.storage(), mask.fill());
  }

  /** Whether kernels keep the product where the mask that they are given is zero. */
  boolean complemented() {
    return mask != null && (request.masking() == Contract.Masking.WHERE_ZERO) != negatesMask();
  }
}
