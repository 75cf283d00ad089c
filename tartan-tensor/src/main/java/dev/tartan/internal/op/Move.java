package dev.tartan.internal.op;

import dev.tartan.layout.Distribution;
import java.util.List;

/** Gives the same elements another distribution. */
public record Move(Distribution target) implements Primitive {
  @Override
  public String name() {
    return "redistribute";
  }

  @Override
  public List<TensorType> infer(List<TensorType> operands) {
    return operands;
  }
}
