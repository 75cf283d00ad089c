package dev.tartan.internal.op;

import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.sparse.Scalar;
import java.util.List;

/** Puts a dense tensor into a box of a larger one, which is {@code border} elsewhere. */
public record Pad(List<Slice> inside, List<Long> extents, Scalar border) implements Primitive {
  @Override
  public String name() {
    return "pad";
  }

  @Override
  public List<TensorType> infer(List<TensorType> operands) {
    return List.of(operands.getFirst().withShape(Lists.longs(extents)));
  }
}
