package dev.tartan.internal.op;

import dev.tartan.array.internal.Axes;
import java.util.List;

/**
 * Reads the first operand at the positions on an axis that the second lists, which is dense, INT64
 * and within the axis.
 *
 * @param byLane whether each lane has a list of its own, as in {@code takeAlongAxis}; otherwise the
 *     positions' axes replace the axis
 */
public record Gather(int axis, boolean byLane) implements Primitive {
  @Override
  public String name() {
    return byLane ? "takeAlongAxis" : "take";
  }

  public long[] shape(long[] source, long[] positions) {
    return byLane
        ? Axes.broadcast(Axes.splice(source, axis, axis + 1, positions[axis]), positions)
        : Axes.splice(source, axis, axis + 1, positions);
  }

  @Override
  public List<TensorType> infer(List<TensorType> operands) {
    TensorType source = operands.getFirst();
    return List.of(source.withShape(shape(source.shape(), operands.getLast().shape())));
  }
}
