package dev.tartan.internal.sparse;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.Values;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.SparseTensor;
import dev.tartan.internal.elementwise.Formula;
import dev.tartan.internal.move.Alignment;
import dev.tartan.internal.move.Worlds;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Broadcasts;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Elementwise operations with a sparse operand. All of it is collective. */
public final class SparseElementwise {
  private SparseElementwise() {}

  /** Applies a formula. The result's storage follows from the operands' kinds alone. */
  public static Tensor apply(Formula formula, Tensor... given) {
    List<Tensor> operands = Worlds.common(List.of(given));
    Distribution meeting = Alignment.of(operands).result();
    boolean anyDense = operands.stream().anyMatch(operand -> !operand.isSparse());
    if (formula.isProduct()
        && anyDense
        && operands.stream().anyMatch(SparseElementwise::hasZeros)) {
      return SparseTensor.scoped(() -> scale(formula, operands, meeting));
    }
    if (operands.stream().allMatch(t -> t.isSparse() || (t.ndim() == 0 && meeting.ndim() > 0))) {
      return SparseTensor.scoped(() -> combine(formula, operands, meeting));
    }
    try (MemoryScope scope = MemoryScope.open()) {
      Tensor[] dense =
          operands.stream()
              .map(t -> t.isSparse() ? placed(t, meeting).toDense() : t)
              .toArray(Tensor[]::new);
      DenseTensor result = (DenseTensor) formula.over(dense);
      scope.keep(result.shard());
      return result;
    }
  }

  private static boolean hasZeros(Tensor operand) {
    return operand instanceof SparseTensor sparse && sparse.fillValue().isZero();
  }

  private static Tensor placed(Tensor operand, Distribution result) {
    return operand.redistribute(Broadcasts.operand(result, operand.shape()));
  }

  /** A zero-filled sparse tensor times a dense one, which is read at the stored entries only. */
  private static SparseTensor scale(Formula product, List<Tensor> operands, Distribution meeting) {
    int sparseAt = operands.getFirst().isSparse() ? 0 : 1;
    Tensor factor = operands.get(1 - sparseAt);
    // A dense operand of the full shape is larger than the sparse one, which then moves.
    Distribution result =
        Arrays.equals(factor.shape(), meeting.shape()) && !factor.isReplicated()
            ? factor.distribution()
            : meeting;
    SparseTensor sparse = (SparseTensor) placed(operands.get(sparseAt), result);
    Strided dense = ((DenseTensor) placed(factor, result)).shard();
    long[] shape = result.localShape(sparse.world().rank());
    DType dtype = sparse.dtype().promote(dense.dtype());
    return SparseTensor.compute(
        sparse.world(),
        result,
        Scalar.zero(dtype),
        () -> {
          SparseBlock block =
              Arrays.equals(sparse.block().shape(), shape)
                  ? sparse.block()
                  : EntryList.of(sparse.block()).broadcastTo(shape).toBlock();
          Strided[] values = new Strided[2];
          values[sparseAt] = block.values();
          values[1 - sparseAt] = Values.at(dense, block.tuples());
          return block.withValues(product.apply(values));
        });
  }

  private static SparseTensor combine(
      Formula formula, List<Tensor> operands, Distribution meeting) {
    Distribution result = whereMostEntriesLie(operands, meeting);
    List<SparseTensor> aligned =
        operands.stream()
            .map(t -> t.ndim() < Math.min(1, result.ndim()) ? asFill(t) : placed(t, result))
            .map(SparseTensor.class::cast)
            .toList();
    RankWorld world = aligned.getFirst().world();
    Overlay overlay =
        new Overlay(
            formula,
            aligned.stream().map(SparseTensor::block).toList(),
            aligned.stream().map(SparseTensor::fillValue).toList(),
            result.localShape(world.rank()),
            aligned.stream().map(t -> !Arrays.equals(t.shape(), result.shape())).toList());
    return SparseTensor.compute(world, result, overlay.fill(), overlay::compute);
  }

  private static Distribution whereMostEntriesLie(List<Tensor> operands, Distribution otherwise) {
    return operands.stream()
        .filter(t -> !t.isReplicated() && Arrays.equals(t.shape(), otherwise.shape()))
        .max(Comparator.comparingLong(t -> ((SparseTensor) t).nnz()))
        .map(Tensor::distribution)
        .orElse(otherwise);
  }

  /** A 0-d tensor as one that stores nothing, so that broadcasting it costs nothing. */
  private static SparseTensor asFill(Tensor scalar) {
    DenseTensor dense = (DenseTensor) scalar.toDense();
    return SparseTensor.of(
        dense.world(),
        dense.distribution(),
        SparseBlocks.empty(dense.dtype()),
        Scalar.of(dense.shard()));
  }
}
