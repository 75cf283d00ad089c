package dev.tartan.internal.einsum;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.SparseTensor;
import dev.tartan.internal.move.Worlds;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request's tensors in one world, with their types and fills checked. Nothing communicates. */
final class Arguments {
  final Request request;
  final SemiringOps semiring;
  final RankWorld world;
  final List<Tensor> operands;
  final @Nullable Tensor addend;
  final @Nullable Tensor mask;

  /** The operands, and then the addend and the mask if there are any. */
  final List<Tensor> tensors;

  /** The type of all arithmetic, and of the result. */
  final DType dtype;

  Arguments(Request request) {
    this.request = request;
    this.semiring = request.semiring;
    List<Tensor> all = Worlds.common(allTensors(request));
    int count = request.operands.size();
    this.world = RankWorld.of(all.getFirst().world());
    this.tensors = all;
    this.operands = all.size() == count ? all : all.subList(0, count);
    this.addend = request.addend == null ? null : all.get(count);
    this.mask = request.selection == null ? null : all.getLast();
    DType common = DType.BOOL;
    for (int position = 0; position < count + (addend == null ? 0 : 1); position++) {
      common = common.promote(all.get(position).dtype());
    }
    this.dtype = semiring.computeType(betaWidens(common) ? DType.FLOAT64 : common);
    for (int position = 0; position < count + (addend == null ? 0 : 1); position++) {
      requireZeroFill(all.get(position), position);
    }
    requireBetaInRange();
  }

  private static List<Tensor> allTensors(Request request) {
    if (request.addend == null && request.selection == null) {
      return request.operands;
    }
    List<Tensor> all = new ArrayList<>(request.operands);
    if (request.addend != null) {
      all.add(request.addend.tensor());
    }
    if (request.selection != null) {
      all.add(request.selection.tensor());
    }
    return all;
  }

  /** Outside plus-times an integer's limits are infinities, which widening would make finite. */
  private boolean betaWidens(DType tensors) {
    return request.addend != null
        && request.addend.beta() instanceof Double beta
        && IntegerLimits.isIntegral(tensors)
        && (semiring.kind() == SemiringOps.Kind.PLUS_TIMES || beta != Math.rint(beta));
  }

  private void requireBetaInRange() {
    if (request.addend != null && dtype.isInteger()) {
      Number beta = request.addend.beta();
      long whole = beta.longValue();
      if (Double.isFinite(beta.doubleValue())
          && (whole < IntegerLimits.min(dtype) || whole > IntegerLimits.max(dtype))) {
        throw request.error(
            "beta is " + beta + ", out of range for " + dtype + "; widen a tensor with astype");
      }
    }
  }

  private void requireZeroFill(Tensor tensor, int position) {
    if (tensor instanceof SparseTensor sparse) {
      Scalar zero = Scalar.zeroOf(semiring, sparse.dtype());
      String name = position < operands.size() ? "operand " + position : "the addend";
      if (!standsForZero(zero)) {
        throw request.error(
            "%s is sparse and %s, which cannot hold the zero of %s; call astype and withFill, or else toDense"
                .formatted(name, sparse.dtype(), semiring));
      }
      if (!sparse.fillValue().sameNumber(zero)) {
        throw request.error(
            "%s is sparse with fill %s, but the zero of %s is %s; call withFill if its unstored entries mean that, or else toDense"
                .formatted(name, sparse.fillValue(), semiring, zero));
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
    Number beta = request.addend == null ? (Number) 0L : request.addend.beta();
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
    return mask instanceof SparseTensor sparse && !sparse.fillValue().isZero();
  }

  /** Whether kernels keep the product where the mask that they are given is zero. */
  boolean complemented() {
    return request.selection != null && request.selection.complemented() != negatesMask();
  }
}
