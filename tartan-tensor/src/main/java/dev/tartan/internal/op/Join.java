package dev.tartan.internal.op;

import dev.tartan.array.DType;
import java.util.List;

/** Puts tensors end to end along an axis. Their types promote, and it is sparse if all are. */
public record Join(int axis) implements Primitive {
  @Override
  public String name() {
    return "concat";
  }

  @Override
  public List<TensorType> infer(List<TensorType> operands) {
    TensorType first = operands.getFirst();
    DType dtype = operands.stream().map(TensorType::dtype).reduce(DType::promote).orElseThrow();
    long[] shape = first.shape();
    shape[axis] = operands.stream().mapToLong(t -> t.extents().get(axis)).reduce(0, Math::addExact);
    return List.of(
        operands.stream().allMatch(TensorType::isSparse)
            ? TensorType.sparse(
                dtype, first.fill() == null ? null : first.fill().astype(dtype), shape)
            : TensorType.dense(dtype, shape));
  }
}
