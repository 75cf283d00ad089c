package dev.tartan.array.internal.elementwise;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares each derivative of the table with central differences. */
class DerivativesTest {
  private static final int N = 24;
  private static final double H = 1e-6;

  private final Random random = new Random(3);

  @ParameterizedTest
  @EnumSource(names = {"FLOAT64", "COMPLEX128"})
  void agreeWithCentralDifferences(DType dtype) {
    int compared = 0;
    for (Op op : Op.values()) {
      Kernel kernel = LoopIndex.scalarKernel(dtype, op);
      for (int i = 0; kernel != null && kernel.input() == dtype && i < op.arity(); i++) {
        if (Derivatives.of(op, i, dtype.isComplex()) != Derivative.Absent.UNDEFINED
            && !(op == Op.WHERE && i == 0)) {
          compare(op, i, dtype);
          compared++;
        }
      }
    }
    assertTrue(compared > 70, "only " + compared + " derivatives");
  }

  private void compare(Op op, int operand, DType dtype) {
    Strided[] x = new Strided[op.arity()];
    Arrays.setAll(x, _ -> values(dtype));
    if (op == Op.WHERE) {
      x[0] = Ufunc.apply(Op.LESS, x[0], values(dtype));
    }
    Strided result = Ufunc.apply(op, x);
    Strided slope =
        values(result.dtype().isComplex() ? dtype.promote(result.dtype()) : DType.FLOAT64);
    Strided actual =
        Derivatives.of(op, operand, dtype.isComplex()) instanceof Derivative.Term term
            ? evaluate(term, x, result, slope).astype(dtype)
            : Strided.zeros(dtype, N);
    int finite = 0;
    for (int part = 0; part < (dtype.isComplex() ? 2 : 1); part++) {
      Strided change =
          Ufunc.apply(Op.SUBTRACT, at(op, x, operand, part, H), at(op, x, operand, part, -H));
      Strided projected = Ufunc.apply(Op.CONJ_MULTIPLY, slope, change).real();
      for (int i = 0; i < N; i++) {
        double wanted = projected.getDouble(i) / (2 * H);
        if (Double.isFinite(wanted)) {
          double got = partOf(actual, part).getDouble(i);
          assertEquals(wanted, got, 1e-6 * (1 + Math.abs(wanted)), op + ", operand " + operand);
          finite++;
        }
      }
    }
    assertTrue(finite > 2, op + " was hardly ever defined");
  }

  private static Strided at(Op op, Strided[] x, int operand, int part, double step) {
    Strided[] moved = x.clone();
    moved[operand] = x[operand].copy();
    Strided elements = partOf(moved[operand], part);
    Ufunc.applyInto(elements, Op.ADD, elements, Strided.scalar(DType.FLOAT64, step));
    return Ufunc.apply(op, moved).astype(DType.COMPLEX128);
  }

  private static Strided evaluate(
      Derivative.Term term, Strided[] x, Strided result, Strided slope) {
    return switch (term) {
      case Derivative.Variable.X -> x[0];
      case Derivative.Variable.Y -> x[1];
      case Derivative.Variable.Z -> x[2];
      case Derivative.Variable.RESULT -> result;
      case Derivative.Variable.SLOPE -> slope;
      case Derivative.Literal(double value) -> Strided.scalar(DType.FLOAT64, value);
      case Derivative.Call call ->
          Ufunc.apply(
              call.op(),
              call.operands().stream()
                  .map(operand -> evaluate(operand, x, result, slope))
                  .toArray(Strided[]::new));
    };
  }

  private Strided values(DType dtype) {
    Strided array = Strided.empty(dtype, N);
    for (int part = 0; part < (dtype.isComplex() ? 2 : 1); part++) {
      for (int i = 0; i < N; i++) {
        partOf(array, part).setDouble(random.nextDouble(-2, 2.5), i);
      }
    }
    return array;
  }

  private static Strided partOf(Strided array, int part) {
    return part == 0 ? array.real() : array.imag();
  }
}
