package dev.tartan.array.internal.elementwise;

import java.util.List;

/**
 * How the slope of an operation's result reaches one operand. For complex values it follows
 * PyTorch: a slope is the derivative by the real part, plus i times that by the imaginary part.
 */
public sealed interface Derivative {
  enum Absent implements Derivative {
    /** The operand gets no slope. */
    PIECEWISE_CONSTANT,
    /** Asking for the slope is an error. */
    UNDEFINED
  }

  /** The operand's slope, at the shape of the result. */
  sealed interface Term extends Derivative {}

  enum Variable implements Term {
    X,
    Y,
    Z,
    RESULT,
    /** The slope of the result. */
    SLOPE
  }

  /** A weak scalar, which takes the type of the operands beside it. */
  record Literal(double value) implements Term {}

  record Call(Op op, List<Term> operands) implements Term {}
}
