package dev.tartan.array.internal.fuse;

import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.RandomArrays;
import dev.tartan.array.internal.fuse.Twin.Value;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundLoopTest {
  private final Random random = new Random(5);

  @ParameterizedTest
  @CsvSource({"40, 100, 1, 1", "300, 3, 1, 1", "10, 300, 0, 1", "1, 17000, 1, 3", "90, 40, 0, 3"})
  void softmaxTakesOnePassIfATileHoldsItsAxis(int rows, int columns, int axis, int passes) {
    Twin twin = new Twin(rows, columns);
    Strided scores = values(FLOAT32, rows, columns);
    scores.setDouble(Double.NEGATIVE_INFINITY, 0, 1);
    scores.setDouble(-95, 0, 2);
    Value x = twin.input(scores);
    Value e = twin.apply(Op.EXP, twin.apply(Op.SUBTRACT, x, twin.fold(Op.MAXIMUM, x, axis)));
    twin.output(twin.apply(Op.DIVIDE, e, twin.fold(Op.ADD, e, axis)), scores);
    assertEquals(passes, twin.check("softmax", 1e-6).passes());
  }

  @Test
  void forcesBetweenAllPairsHoldNoLargeArray() {
    int n = 70;
    Strided positions = values(FLOAT64, n, 3);
    LoopProgram.Builder b = LoopProgram.builder();
    int d = b.apply(Op.SUBTRACT, b.input(FLOAT64), b.input(FLOAT64));
    int r2 = b.apply(Op.ADD, b.fold(Op.ADD, b.apply(Op.SQUARE, d), 2), b.constant(FLOAT64, 0.01));
    int pull = b.apply(Op.MULTIPLY, d, b.apply(Op.POW, r2, b.constant(FLOAT64, -1.5)));
    b.output(b.fold(Op.ADD, pull, 1));
    long[] shape = {n, n, 3};
    Strided forces = b.build().evaluate(shape, positions, positions.insertAxis(1)).getFirst();
    assertArrayEquals(new long[] {n, 1, 3}, forces.shape());
    for (int i = 0; i < n; i++) {
      double[] wanted = new double[3];
      for (int j = 0; j < n; j++) {
        double[] to = new double[3];
        for (int k = 0; k < 3; k++) {
          to[k] = positions.getDouble(j, k) - positions.getDouble(i, k);
        }
        for (int k = 0; k < 3; k++) {
          wanted[k] += to[k] * Math.pow(to[0] * to[0] + to[1] * to[1] + to[2] * to[2] + 0.01, -1.5);
        }
      }
      for (int k = 0; k < 3; k++) {
        assertEquals(wanted[k], forces.getDouble(i, 0, k), 1e-11);
      }
    }
    List<Access> reads = List.of(Access.of(0, 3, 1), Access.of(3, 0, 1));
    BoundLoop loop = b.build().bind(shape, reads, List.of(Access.of(3, 0, 1)));
    assertTrue(loop.temporaryBytes() < 2 * positions.byteSize());
  }

  @ParameterizedTest
  @CsvSource({"2000000, 1", "100000, 20", "20, 100000"})
  void longSumsAreAccurateAndTheSameOnAnyThreads(int rows, int columns) {
    LoopProgram.Builder b = LoopProgram.builder();
    b.output(b.fold(Op.ADD, b.input(FLOAT32), 0));
    Strided tenths = Strided.empty(FLOAT32, rows, columns);
    tenths.fill(0.1);
    Strided sums = b.build().evaluate(tenths.shape(), tenths).getFirst();
    assertEquals(rows * (double) 0.1f, sums.getDouble(0, columns - 1), rows * 0.1 * 5e-7);
    try (Parallel.Budget _ = Parallel.limit(1)) {
      Strided alone = b.build().evaluate(tenths.shape(), tenths).getFirst();
      assertEquals(-1, alone.segment().mismatch(sums.segment()));
    }
  }

  @Test
  void everyKindOfFoldMatchesTheEagerOne() {
    for (int axis = 0; axis < 2; axis++) {
      Twin twin = new Twin(21, 70);
      Value x = twin.input(RandomArrays.anyValues(random, FLOAT64, 21 * 70).reshape(21, 70));
      Value z = twin.input(values(DType.COMPLEX128, 21, 70));
      for (Op op :
          List.of(Op.MAXIMUM, Op.MINIMUM, Op.FMAX, Op.FMIN, Op.LOGICAL_AND, Op.LOGICAL_OR)) {
        twin.output(twin.fold(op, x, axis));
        twin.output(twin.fold(op, z, axis));
      }
      twin.output(twin.fold(Op.ADD, z, axis));
      twin.output(twin.apply(Op.ABS, twin.fold(Op.MULTIPLY, z, axis)));
      twin.check("axis " + axis, 1e-12);
    }
  }

  @Test
  void twoOutputsMaySwapTheirInputs() {
    Twin twin = new Twin(3, 1000);
    Strided a = values(FLOAT64, 3, 1000);
    Strided b = values(FLOAT64, 3, 1000);
    Value x = twin.input(a);
    twin.output(twin.input(b), a);
    twin.output(x, b);
    twin.output(twin.fold(Op.MAXIMUM, x, 0));
    twin.output(twin.fold(Op.MAXIMUM, x, 1));
    twin.check("swap", 0);
  }

  @Test
  void programsAreEqualByTheirStepsAndTheirFunctionsInstances() {
    DoubleUnaryOperator twice = scaling(2);
    assertEquals(mapping(twice), mapping(twice));
    assertEquals(mapping(twice).hashCode(), mapping(twice).hashCode());
    assertNotEquals(mapping(twice), mapping(scaling(2)));
  }

  @Test
  void aFunctionMayRunAnotherLoop() {
    LoopProgram inner = mapping(scaling(3));
    DoubleUnaryOperator nested =
        v -> inner.evaluate(new long[0], Strided.scalar(FLOAT64, v)).getFirst().getDouble();
    Strided x = values(FLOAT64, 20);
    Strided result = mapping(nested).evaluate(x.shape(), x).getFirst();
    for (int i = 0; i < 20; i++) {
      assertEquals(3 * (x.getDouble(i) + 1 + 1), result.getDouble(i));
    }
  }

  @Test
  void nothingKeepsAFunctionAlive() {
    WeakReference<Object> function = runOnce();
    for (int attempt = 0; attempt < 20 && !function.refersTo(null); attempt++) {
      System.gc();
    }
    assertNull(function.get());
  }

  @Test
  void misuseIsRefused() {
    LoopProgram.Builder b = LoopProgram.builder();
    int x = b.input(FLOAT64);
    assertThrows(IllegalArgumentException.class, () -> b.apply(Op.BITWISE_AND, x, x));
    assertThrows(IllegalArgumentException.class, () -> b.fold(Op.SUBTRACT, x, 0));
    assertThrows(IllegalArgumentException.class, () -> b.mapLong(v -> v, x));
    b.output(x);
    LoopProgram copy = b.build();
    long[] shape = {5};
    List<Access> plain = List.of(Access.of(1));
    for (Access output : List.of(Access.of(0), Access.of(1, 1), Access.of(1).rolled(0, 1))) {
      assertThrows(IllegalArgumentException.class, () -> copy.bind(shape, plain, List.of(output)));
    }
    BoundLoop loop = copy.bind(shape, plain, plain);
    assertThrows(IllegalArgumentException.class, () -> loop.run(new long[1]));
  }

  private WeakReference<Object> runOnce() {
    DoubleUnaryOperator function = scaling(5);
    Strided x = values(FLOAT64, 100);
    mapping(function).evaluate(x.shape(), x);
    return new WeakReference<>(function);
  }

  private static DoubleUnaryOperator scaling(double factor) {
    return v -> factor * v;
  }

  private static LoopProgram mapping(DoubleUnaryOperator function) {
    LoopProgram.Builder b = LoopProgram.builder();
    b.output(b.map(function, b.apply(Op.ADD, b.input(FLOAT64), b.constant(FLOAT64, 1))));
    return b.build();
  }

  private Strided values(DType dtype, long... shape) {
    int n = Math.toIntExact(Strided.scalar(dtype, 0).broadcastTo(shape).size());
    return RandomArrays.tameValues(random, dtype, n).reshape(shape);
  }
}
