package dev.tartan.array.internal.fuse;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Kernels;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.RandomArrays;
import dev.tartan.array.internal.fuse.Twin.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeded programs give the bits of the eager kernels, through leaf loops and emitted loops. */
class RandomProgramsTest {
  private static final int ROUNDS = System.getenv("TARTAN_SLOW_TESTS") == null ? 120 : 1500;

  /** With small whole numbers, these give exact results in any order. */
  private static final List<Op> EXACT =
      List.of(Op.ADD, Op.SUBTRACT, Op.MAXIMUM, Op.MINIMUM, Op.NEGATIVE, Op.ABS);

  private static final List<Op> FOLDS =
      List.of(Op.ADD, Op.ADD, Op.MAXIMUM, Op.MINIMUM, Op.MULTIPLY);

  @ParameterizedTest
  @EnumSource
  void everyOperationAndCastOfEveryType(DType dtype) {
    Random random = new Random(1);
    int n = 2 * Long.SIZE / dtype.realType().byteSize() + 3;
    Twin twin = new Twin(n);
    Value[] x = new Value[3];
    Arrays.setAll(x, _ -> twin.input(RandomArrays.anyValues(random, dtype, n)));
    Value[] tame = new Value[3];
    Arrays.setAll(tame, _ -> twin.input(RandomArrays.tameValues(random, dtype, n)));
    int checked = 0;
    for (Op op : Op.values()) {
      if (isDefined(op, dtype)) {
        twin.output(twin.apply(op, Arrays.copyOf(x, op.arity())));
        twin.output(twin.apply(op, Arrays.copyOf(tame, op.arity())));
        checked++;
      }
    }
    for (DType target : DType.values()) {
      twin.output(twin.cast(x[0], target));
    }
    twin.check(dtype.toString(), 0);
    assertTrue(checked > 40, "only " + checked + " operations");
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64", "COMPLEX64", "COMPLEX128"})
  void eachPieceAloneInsideItsRange(DType dtype) {
    Random random = new Random(2);
    for (Op op : Op.values()) {
      if (Kernels.vectorCalls(op, dtype) > 0) {
        Twin twin = new Twin(37);
        Value[] x = new Value[op.arity()];
        Arrays.setAll(x, _ -> twin.input(RandomArrays.tameValues(random, dtype, 37)));
        twin.output(twin.apply(op, x));
        twin.check(op.label(), 0);
      }
    }
  }

  @Test
  void elementwiseProgramsOnAnyLayout() {
    for (int seed = 0; seed < ROUNDS; seed++) {
      Random random = new Random(seed);
      Twin twin = new Twin(RandomArrays.shape(random, seed % 10 == 0 ? 6000 : 700));
      DType usual = pick(random, List.of(DType.values()));
      List<Strided> arrays = new ArrayList<>();
      List<Value> values = inputs(random, twin, usual, arrays);
      for (int step = random.nextInt(seed % 8 == 0 ? 70 : 12); step >= 0; step--) {
        values.add(anyStep(random, twin, values, usual));
      }
      outputs(random, twin, values, arrays);
      twin.check("seed " + seed, 0);
    }
  }

  @Test
  void foldsOverAnyAxesFeedLaterSteps() {
    for (int seed = 0; seed < 2 * ROUNDS; seed++) {
      Random random = new Random(seed);
      long[] shape = RandomArrays.shape(random, seed % 12 == 0 ? 40_000 : 1500);
      if (shape.length > 0 && seed % 9 == 1) {
        shape[random.nextInt(shape.length)] = 0;
      }
      Twin twin = new Twin(shape);
      DType dtype = pick(random, List.of(DType.INT16, DType.INT32, DType.INT64));
      List<Strided> arrays = new ArrayList<>();
      List<Value> values = inputs(random, twin, dtype, arrays);
      values.replaceAll(value -> twin.cast(value, dtype));
      int[] usualAxes = axes(random, shape.length);
      for (int step = random.nextInt(9); step >= 0; step--) {
        Op op = pick(random, EXACT);
        int[] axes = random.nextBoolean() ? usualAxes : axes(random, shape.length);
        values.add(
            random.nextInt(3) == 0
                ? twin.fold(pick(random, FOLDS), recent(random, values), axes)
                : twin.apply(op, operands(random, values, op)));
      }
      if (Arrays.stream(shape).allMatch(extent -> extent > 0)) {
        outputs(random, twin, values, arrays);
      } else {
        int[] empty = IntStream.range(0, shape.length).filter(axis -> shape[axis] == 0).toArray();
        twin.output(twin.fold(pick(random, FOLDS), values.getLast(), empty));
      }
      twin.check("seed " + seed, 0);
    }
  }

  /** Collects in {@code whole} the arrays that an output may overwrite. */
  private static List<Value> inputs(Random random, Twin twin, DType usual, List<Strided> whole) {
    List<Value> values = new ArrayList<>();
    for (int count = random.nextInt(4); count >= 0; count--) {
      long[] shape = twin.shape.clone();
      long[] shifts = new long[shape.length];
      boolean plain = random.nextBoolean();
      for (int axis = 0; axis < shape.length && !plain; axis++) {
        shape[axis] = random.nextInt(3) == 0 ? 1 : shape[axis];
        shifts[axis] = random.nextInt(3) == 0 ? random.nextInt(-40, 40) : 0;
      }
      DType dtype = random.nextInt(5) > 0 ? usual : pick(random, List.of(DType.values()));
      Strided array = RandomArrays.view(random, dtype, shape);
      values.add(twin.rolled(array, shifts));
      if (plain) {
        whole.add(array);
      }
    }
    return values;
  }

  private static Value anyStep(Random random, Twin twin, List<Value> values, DType usual) {
    Value x = recent(random, values);
    int choice = random.nextInt(16);
    if (choice == 0) {
      return twin.constant(usual, random.nextInt(5));
    }
    if (choice < 3) {
      return twin.cast(x, choice == 1 ? usual : pick(random, List.of(DType.values())));
    }
    if (choice == 3 && !x.dtype().isComplex()) {
      return twin.map(v -> 2 * v + 1, x);
    }
    if (choice == 4) {
      return twin.apply(
          Op.WHERE, twin.cast(x, DType.BOOL), pick(random, values), values.getFirst());
    }
    Op op = pick(random, choice < 9 ? EXACT : List.of(Op.values()));
    Value[] operands = operands(random, values, op);
    DType common = Arrays.stream(operands).map(Value::dtype).reduce(DType::promote).orElseThrow();
    // The sign of a NaN is not defined, and these would show it.
    boolean readsSign = op == Op.SIGNBIT || op == Op.COPYSIGN;
    return isDefined(op, common) && !readsSign ? twin.apply(op, operands) : x;
  }

  private static void outputs(Random random, Twin twin, List<Value> values, List<Strided> whole) {
    for (int count = random.nextInt(3); count >= 0; count--) {
      Value value = count == 0 ? values.getLast() : pick(random, values);
      if (!whole.isEmpty() && whole.getLast().dtype() == value.dtype() && random.nextBoolean()) {
        twin.output(value, whole.removeLast());
      } else {
        long[] shape = random.nextInt(4) == 0 ? twin.shape : value.array().shape();
        twin.output(value, RandomArrays.view(random, value.dtype(), shape));
      }
    }
  }

  private static Value[] operands(Random random, List<Value> values, Op op) {
    Value[] operands = new Value[op.arity()];
    Arrays.setAll(operands, i -> i == 0 ? recent(random, values) : pick(random, values));
    return operands;
  }

  private static int[] axes(Random random, int ndim) {
    return IntStream.range(0, ndim).filter(_ -> random.nextInt(5) < 2).toArray();
  }

  /** Integer powers are left out, since they refuse negative exponents. */
  private static boolean isDefined(Op op, DType dtype) {
    try {
      return !Kernels.of(op, dtype).input().isInteger() || op != Op.POW;
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  private static Value recent(Random random, List<Value> values) {
    return random.nextInt(4) > 0 ? values.getLast() : pick(random, values);
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
