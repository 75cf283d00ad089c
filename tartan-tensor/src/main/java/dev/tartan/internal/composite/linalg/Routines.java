package dev.tartan.internal.composite.linalg;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.internal.exec.dense.linalg.Factorizations;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.TensorType;
import dev.tartan.internal.op.Value;
import dev.tartan.linalg.internal.Output;
import dev.tartan.linalg.internal.Routine;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Makes primitives of the routines of dense linear algebra. The routine is their one setting. */
final class Routines {
  private Routines() {}

  /** Applies a routine to stacks of matrices, which broadcast together. */
  static List<Value> apply(Routine routine, DType dtype, Value... matrices) {
    return apply(routine, dtype, in -> Factorizations.run(routine, dtype, in), matrices);
  }

  /** The same, with another way to compute the results. */
  static List<Value> apply(Routine routine, DType dtype, Opaque.Body body, Value... matrices) {
    Value[] operands = broadcast(routine.name(), matrices);
    Value a = operands[0];
    long sides = Matrices.columns(operands[operands.length - 1]);
    List<TensorType> types = new ArrayList<>();
    for (Output output : routine.outputs(Matrices.rows(a), Matrices.columns(a), sides)) {
      types.add(TensorType.dense(output.dtype(dtype), output.shapeAfter(Matrices.stack(a))));
    }
    return Opaque.many(routine.name(), List.of(routine, dtype), types, body, operands);
  }

  /** Returns dense stacks of one world and one shape before their last two axes. */
  static Value[] broadcast(String operation, Value... matrices) {
    if (matrices.length == 1) {
      return new Value[] {Require.dense(matrices[0], operation)};
    }
    Value[] operands = Require.allDense(operation, matrices).toArray(new Value[0]);
    long[] stack = {};
    for (Value operand : operands) {
      stack = Axes.broadcast(stack, Matrices.stack(operand));
    }
    for (int i = 0; i < operands.length; i++) {
      long[] shape =
          Matrices.shape(stack, Matrices.rows(operands[i]), Matrices.columns(operands[i]));
      operands[i] =
          Arrays.equals(shape, operands[i].shape()) ? operands[i] : operands[i].broadcastTo(shape);
    }
    return operands;
  }
}
