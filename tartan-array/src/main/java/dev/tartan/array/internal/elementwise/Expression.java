package dev.tartan.array.internal.elementwise;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.Strides;
import java.util.List;

/** A kernel and its operands, which broadcast together: an array that is not yet computed. */
public record Expression(Kernel kernel, List<Strided> operands) {

  /** Promotes the operands' types as NumPy does, and finds the operation's kernel for them. */
  public static Expression of(Op op, Strided... operands) {
    if (operands.length != op.arity()) {
      throw new IllegalArgumentException(op.label() + " takes " + op.arity() + " operands");
    }
    DType common = operands[0].dtype();
    for (Strided operand : operands) {
      common = common.promote(operand.dtype());
    }
    return new Expression(Kernels.of(op, common), List.of(operands));
  }

  /** Returns the array itself, read as {@code dtype}. */
  public static Expression of(Strided array, DType dtype) {
    return new Expression(Kernel.identity(dtype), List.of(array));
  }

  public DType dtype() {
    return kernel.output();
  }

  public long[] shape() {
    long[] shape = operands.getFirst().shape();
    for (int i = 1; i < operands.size(); i++) {
      shape = Axes.broadcast(shape, operands.get(i).shape());
    }
    return shape;
  }

  /**
   * Returns each operand's steps in bytes along the axes of {@code shape}, followed by {@code
   * more}.
   */
  public long[][] steps(long[] shape, long[]... more) {
    long[][] steps = new long[operands.size() + more.length][];
    for (int i = 0; i < operands.size(); i++) {
      steps[i] = byteSteps(operands.get(i), shape);
    }
    System.arraycopy(more, 0, steps, operands.size(), more.length);
    return steps;
  }

  /** Returns the steps in bytes of an array that is broadcast to {@code shape}. */
  public static long[] byteSteps(Strided array, long[] shape) {
    long[] steps = array.layout().broadcastTo(shape).strides();
    for (int axis = 0; axis < steps.length; axis++) {
      steps[axis] *= array.dtype().byteSize();
    }
    return steps;
  }

  /** Returns whether the kernel can run straight over the operands' memory, repeating 0-d ones. */
  boolean isFlat(Strides result) {
    for (int i = 0; i < operands.size(); i++) {
      Strided operand = operands.get(i);
      if (operand.dtype() != kernel.input()
          || !operand.isContiguous()
          || (operand.ndim() > 0 && !operand.layout().hasShapeOf(result))) {
        return false;
      }
    }
    return true;
  }

  /** Returns an operand's address, or 0 past the last operand. */
  long address(int operand) {
    return operand < operands.size() ? operands.get(operand).address() : 0;
  }
}
