package dev.tartan.internal.op;

import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.Reducer;
import java.util.List;

/** Running sums or products along an axis, after the identity if {@code includeInitial}. */
public record Scan(Op op, int axis, boolean includeInitial) implements Primitive {
  @Override
  public String name() {
    return op == Op.ADD ? "cumulativeSum" : "cumulativeProd";
  }

  @Override
  public List<TensorType> infer(List<TensorType> operands) {
    long[] shape = operands.getFirst().shape();
    shape[axis] += includeInitial ? 1 : 0;
    return List.of(TensorType.dense(Reducer.accumulatorType(operands.getFirst().dtype()), shape));
  }
}
