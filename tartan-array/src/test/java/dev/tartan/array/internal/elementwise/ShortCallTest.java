package dev.tartan.array.internal.elementwise;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.Strided;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ShortCallTest {
  private final Random random = new Random(1);

  /** The result stands in for a 0-d operand, so every loop must read it before writing it. */
  @ParameterizedTest
  @EnumSource
  void aRepeatedOperandGivesWhatTheDriverGives(DType dtype) {
    int compared = 0;
    for (Op op : Op.values()) {
      Kernel scalar = op.arity() == 2 ? LoopIndex.scalarKernel(dtype, op) : null;
      boolean refusesNegatives = op == Op.POW && !dtype.realType().isFloating();
      if (scalar == null
          || scalar.input() != dtype
          || scalar.output() != dtype
          || refusesNegatives) {
        continue;
      }
      List<Kernel> kernels = new ArrayList<>(List.of(scalar, Kernels.of(op, dtype)));
      Loop vector = Simd.AVAILABLE ? LoopIndex.vectorLoop(dtype, op) : null;
      if (vector != null) {
        kernels.add(new Kernel(dtype, dtype, vector, null));
      }
      Strided many = RandomArrays.anyValues(random, dtype, 70);
      for (Kernel kernel : kernels) {
        for (int i = 0; i < 4; i++) {
          compare(op, kernel, many, many.select(0, i));
          compare(op, kernel, many.select(0, i), many);
          compared++;
        }
      }
    }
    assertTrue(compared >= 16, "only " + compared);
  }

  private static void compare(Op op, Kernel kernel, Strided x, Strided y) {
    Strided expected = Ufunc.evaluate(new Expression(kernel, List.of(x, y)));
    Strided actual = ShortCall.of(kernel, x, y);
    assertArrayEquals(expected.shape(), actual.shape());
    assertEquals(-1, expected.segment().mismatch(actual.segment()), op.label());
  }

  @Test
  void whatNeedsTheDriverIsLeftToIt() {
    Kernel add = Kernels.of(Op.ADD, DType.FLOAT64);
    Strided square = Strided.zeros(DType.FLOAT64, 3, 3);
    Strided large = Strided.zeros(DType.FLOAT64, Driver.TILE + 1);
    assertNull(ShortCall.of(add, square, square.select(0, 0)));
    assertNull(ShortCall.of(add, square, square.transpose(1, 0)));
    assertNull(ShortCall.of(add, square, square.as(DType.FLOAT32)));
    assertNull(ShortCall.of(add, large, large));
    Kernel less = Kernels.of(Op.LESS, DType.FLOAT64);
    assertNull(ShortCall.of(less, square, Strided.scalar(DType.FLOAT64, 1)));
  }
}
