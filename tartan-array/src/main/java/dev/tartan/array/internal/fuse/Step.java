package dev.tartan.array.internal.fuse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.elementwise.Kernel;
import dev.tartan.array.internal.elementwise.Op;
import java.util.List;

/**
 * One value of a program.
 *
 * @param operands the numbers of earlier values, which have the type that the action reads
 */
record Step(Action action, DType type, List<Integer> operands) {
  sealed interface Action {}

  record Input(int number) implements Action {}

  /** The bytes of an element, as the longs that hold them in memory. */
  record Constant(long low, long high) implements Action {}

  record Cast() implements Action {}

  record Apply(Op op) implements Action {}

  record Fold(Op op, List<Integer> axes) implements Action {}

  /** A user's function, which equals only itself. */
  record Call(Object function, Kernel kernel) implements Action {
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(Object other) {
      return other instanceof Call that
          && function == that.function
          && kernel.input() == that.kernel.input();
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(function);
    }

    @Override
    public String toString() {
      return "Call";
    }
  }

  int operand() {
    return operands.getFirst();
  }
}
