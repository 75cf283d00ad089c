package dev.tartan.internal.exec.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.EntryList;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.SparseBlocks;
import dev.tartan.array.internal.sparse.Values;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.Alignment;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.ElementMap;
import dev.tartan.internal.op.Formulas;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Broadcasts;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Elementwise operations with a sparse operand. All of it is collective. */
public final class SparseElementwise {
  private SparseElementwise() {}

  /** Applies a formula. The result's storage follows from the operands' kinds alone. */
  public static Value apply(ElementMap formula, List<Value> operands) {
    Distribution meeting = Alignment.of(operands).result();
    if (formula.scalesEntries(operands.stream().map(Value::type).toList())) {
      return scale(formula, operands, meeting);
    }
    if (operands.stream().allMatch(t -> t.isSparse() || (t.ndim() == 0 && meeting.ndim() > 0))) {
      return combine(formula, operands, meeting);
    }
    return formula.on(
        operands.stream()
            .map(t -> t.isSparse() ? placed(t, meeting).toDense() : t)
            .toArray(Value[]::new));
  }

  private static Value placed(Value operand, Distribution result) {
    return operand.redistribute(Broadcasts.operand(result, operand.shape()));
  }

  /** A zero-filled sparse tensor times a dense one, which is read at the stored entries only. */
  private static SparseShard scale(ElementMap product, List<Value> operands, Distribution meeting) {
    int sparseAt = operands.getFirst().isSparse() ? 0 : 1;
    Value factor = operands.get(1 - sparseAt);
    // A dense operand of the full shape is larger than the sparse one, which then moves.
    Distribution result =
        Arrays.equals(factor.shape(), meeting.shape()) && !factor.isReplicated()
            ? factor.distribution()
            : meeting;
    SparseShard sparse = (SparseShard) placed(operands.get(sparseAt), result);
    Strided dense = ((DenseShard) placed(factor, result)).array();
    long[] shape = result.localShape(sparse.world().rank());
    DType dtype = sparse.dtype().promote(dense.dtype());
    return SparseShard.compute(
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
          return block.withValues(Formulas.evaluate(product.formula(), values));
        });
  }

  private static SparseShard combine(
      ElementMap formula, List<Value> operands, Distribution meeting) {
    Distribution result = whereMostEntriesLie(operands, meeting);
    List<SparseShard> aligned =
        operands.stream()
            .map(t -> t.ndim() < Math.min(1, result.ndim()) ? asFill(t) : placed(t, result))
            .map(SparseShard.class::cast)
            .toList();
    RankWorld world = aligned.getFirst().world();
    Overlay overlay =
        new Overlay(
            formula,
            aligned.stream().map(SparseShard::block).toList(),
            aligned.stream().map(SparseShard::fill).toList(),
            fillOf(formula, aligned),
            result.localShape(world.rank()),
            aligned.stream().map(t -> !Arrays.equals(t.shape(), result.shape())).toList());
    return SparseShard.compute(
        world,
        result,
        overlay.fill(),
        formula.mayFail() ? () -> world.fallible(overlay::compute) : overlay::compute);
  }

  /** A formula may refuse the fills, which must not matter if an operand stores every element. */
  private static Scalar fillOf(ElementMap map, List<SparseShard> operands) {
    Strided[] fills = operands.stream().map(each -> each.fill().toArray()).toArray(Strided[]::new);
    try {
      return Scalar.of(Formulas.evaluate(map.formula(), fills));
    } catch (RuntimeException refusal) {
      if (operands.stream()
          .anyMatch(t -> (double) t.nnz() == Distributions.elements(t.distribution()))) {
        return Scalar.zero(map.formula().dtype());
      }
      throw refusal;
    }
  }

  private static Distribution whereMostEntriesLie(List<Value> operands, Distribution otherwise) {
    return operands.stream()
        .filter(t -> !t.isReplicated() && Arrays.equals(t.shape(), otherwise.shape()))
        .max(Comparator.comparingLong(t -> ((SparseShard) t).nnz()))
        .map(Value::distribution)
        .orElse(otherwise);
  }

  /** A 0-d tensor as one that stores nothing, so that broadcasting it costs nothing. */
  private static SparseShard asFill(Value scalar) {
    DenseShard dense = (DenseShard) scalar.toDense();
    return SparseShard.of(
        dense.world(),
        dense.distribution(),
        SparseBlocks.empty(dense.dtype()),
        Scalar.of(dense.array()));
  }
}
