package dev.tartan.internal.op;

import dev.tartan.array.internal.Slice;
import java.util.List;

/** Copies the first operand with a box replaced by the second, of its type and the box's shape. */
public record Update(List<Slice> box) implements Primitive {
  @Override
  public String name() {
    return "with";
  }

  @Override
  public List<TensorType> infer(List<TensorType> operands) {
    return List.of(operands.getFirst());
  }
}
