package dev.tartan.internal.op;

import java.util.List;

/**
 * Makes a tensor that each rank holds whole a replicated one of the world that this runs in.
 *
 * @param compared whether the ranks got it from different worlds, and so must compare their copies
 */
public record Visit(boolean compared) implements Primitive {
  @Override
  public String name() {
    return "visit";
  }

  @Override
  public boolean mayFail() {
    return compared;
  }

  @Override
  public List<TensorType> infer(List<TensorType> operands) {
    return operands;
  }
}
