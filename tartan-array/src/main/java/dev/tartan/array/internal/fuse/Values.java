package dev.tartan.array.internal.fuse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Kernel;
import dev.tartan.array.internal.elementwise.Kernels;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Powers;
import dev.tartan.array.internal.elementwise.UserFunctions;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

/** The values of a program that is being built, with the eager kernels' rules for their types. */
public abstract sealed class Values permits LoopProgram.Builder {
  final List<Step> steps = new ArrayList<>();
  final List<DType> inputs = new ArrayList<>();
  private final Map<Step, Integer> numbers = new HashMap<>();

  /** The values that are real constants. */
  private final Map<Integer, Double> known = new HashMap<>();

  Values() {}

  public DType dtype(int value) {
    return steps.get(value).type();
  }

  /** Declares the next input. */
  public int input(DType type) {
    inputs.add(type);
    return add(new Step.Input(inputs.size() - 1), type);
  }

  /** Copies the value of a 0-d array. */
  public int constant(Strided scalar) {
    if (scalar.ndim() != 0) {
      throw new IllegalArgumentException("a constant has no axes");
    }
    int value = add(constantOf(scalar), scalar.dtype());
    if (!scalar.dtype().isComplex()) {
      known.put(value, scalar.getDouble());
    }
    return value;
  }

  public int constant(DType type, double value) {
    return constant(Strided.scalar(type, value));
  }

  public int cast(int value, DType type) {
    return dtype(value) == type ? value : add(new Step.Cast(), type, value);
  }

  /** Applies an operation to values, which are promoted as NumPy does. */
  public int apply(Op op, int... operands) {
    if (operands.length != op.arity()) {
      throw new IllegalArgumentException(op.label() + " takes " + op.arity() + " operands");
    }
    DType common = dtype(operands[0]);
    for (int operand : operands) {
      common = common.promote(dtype(operand));
    }
    Kernel kernel = Kernels.of(op, common);
    DType type = kernel.input();
    double last = known.getOrDefault(operands[operands.length - 1], Double.NaN);
    Op fixed = (op == Op.POW && type.isFloating()) ? Powers.withExponent(last) : null;
    if (fixed != null) {
      return apply(fixed, cast(operands[0], type));
    }
    if (op == Op.DIVIDE && type.isFloating() && hasExactReciprocal(last)) {
      return apply(Op.MULTIPLY, cast(operands[0], type), constant(type, 1 / last));
    }
    int[] read = castAll(operands, type);
    return kernel.isIdentity() ? read[0] : add(new Step.Apply(op), kernel.output(), read);
  }

  public int map(DoubleUnaryOperator function, int x) {
    return call(function, UserFunctions.mapKernel(function), x);
  }

  public int zip(DoubleBinaryOperator function, int x, int y) {
    return call(function, UserFunctions.zipKernel(function), x, y);
  }

  public int mapLong(LongUnaryOperator function, int x) {
    return call(function, UserFunctions.mapLongKernel(function), x);
  }

  public int zipLong(LongBinaryOperator function, int x, int y) {
    return call(function, UserFunctions.zipLongKernel(function), x, y);
  }

  /**
   * Folds a value over some axes of the loop, in the type in which {@code op} computes it. The
   * result does not vary along those axes, and may be used like any other value.
   */
  public int fold(Op op, int value, int... axes) {
    Kernel kernel = Kernels.of(op, dtype(value));
    if (kernel.fold() == null) {
      throw new IllegalArgumentException(op.label() + " cannot be folded");
    }
    if (op == Op.ADD && dtype(value).isComplex()) {
      int real = fold(op, apply(Op.REAL, value), axes);
      return apply(Op.COMPLEX, real, fold(op, apply(Op.IMAG, value), axes));
    }
    List<Integer> sorted = Arrays.stream(axes).distinct().sorted().boxed().toList();
    return add(new Step.Fold(op, sorted), kernel.input(), cast(value, kernel.input()));
  }

  static Step.Constant constantOf(Strided scalar) {
    long[] words = new long[2];
    MemorySegment.copy(scalar.segment(), 0, MemorySegment.ofArray(words), 0, scalar.byteSize());
    return new Step.Constant(words[0], words[1]);
  }

  private static boolean hasExactReciprocal(double value) {
    int exponent = Math.getExponent(value);
    return Math.abs(exponent) < Float.MAX_EXPONENT && Math.abs(value) == Math.scalb(1.0, exponent);
  }

  private int call(Object function, Kernel kernel, int... operands) {
    for (int operand : operands) {
      UserFunctions.requireTakes(kernel.input(), dtype(operand));
    }
    return add(new Step.Call(function, kernel), kernel.output(), castAll(operands, kernel.input()));
  }

  private int[] castAll(int[] values, DType type) {
    int[] results = new int[values.length];
    for (int i = 0; i < values.length; i++) {
      results[i] = cast(values[i], type);
    }
    return results;
  }

  private int add(Step.Action action, DType type, int... operands) {
    List<Integer> read = new ArrayList<>();
    for (int operand : operands) {
      read.add(operand);
    }
    Step step = new Step(action, type, List.copyOf(read));
    Integer earlier = numbers.putIfAbsent(step, steps.size());
    if (earlier != null) {
      return earlier;
    }
    steps.add(step);
    return steps.size() - 1;
  }
}
