package dev.tartan.array.internal.fuse;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.elementwise.UserFunctions;
import dev.tartan.array.internal.reduce.Folds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** Builds a program, and computes each of its values eagerly alongside. */
final class Twin {
  /** A value's number in the program, and its elements, with all the loop's axes. */
  record Value(int number, Strided array) {
    DType dtype() {
      return array.dtype();
    }
  }

  final long[] shape;

  private final LoopProgram.Builder builder = LoopProgram.builder();
  private final List<Strided> inputs = new ArrayList<>();
  private final List<Access> reads = new ArrayList<>();
  private final List<Strided> targets = new ArrayList<>();
  private final List<Strided> expected = new ArrayList<>();

  Twin(long... shape) {
    this.shape = shape;
  }

  Value input(Strided array) {
    return rolled(array, new long[shape.length]);
  }

  Value rolled(Strided array, long... shifts) {
    inputs.add(array);
    reads.add(new Access(array.layout().broadcastTo(shape).strides(), shifts));
    Strided values = array.copy();
    for (int axis = 0; axis < shape.length; axis++) {
      long n = array.extent(axis);
      long shift = n == 0 ? 0 : Math.floorMod(shifts[axis], n);
      Strided before = values.copy();
      values.slice(axis, shift, n).copyFrom(before.slice(axis, 0, n - shift));
      values.slice(axis, 0, shift).copyFrom(before.slice(axis, n - shift, n));
    }
    return new Value(builder.input(array.dtype()), values);
  }

  Value constant(DType dtype, double value) {
    long[] ones = new long[shape.length];
    Arrays.fill(ones, 1);
    return new Value(builder.constant(dtype, value), Strided.scalar(dtype, value).reshape(ones));
  }

  Value apply(Op op, Value... operands) {
    Strided array =
        Ufunc.apply(op, Arrays.stream(operands).map(Value::array).toArray(Strided[]::new));
    return new Value(
        builder.apply(op, Arrays.stream(operands).mapToInt(Value::number).toArray()), array);
  }

  Value cast(Value value, DType dtype) {
    return new Value(builder.cast(value.number, dtype), value.array.astype(dtype));
  }

  Value map(DoubleUnaryOperator function, Value x) {
    Strided array = Ufunc.evaluate(UserFunctions.map(function, x.array));
    return new Value(builder.map(function, x.number), array);
  }

  Value fold(Op op, Value value, int... axes) {
    long[] spread = value.array.shape();
    for (int axis : axes) {
      spread[axis] = shape[axis];
    }
    int number = builder.fold(op, value.number, axes);
    Strided terms = value.array.astype(builder.dtype(number)).broadcastTo(spread);
    return new Value(number, Folds.fold(op, terms, axes));
  }

  void output(Value value) {
    output(value, Strided.empty(value.dtype(), value.array.shape()));
  }

  void output(Value value, Strided target) {
    builder.output(value.number);
    targets.add(target);
    expected.add(value.array.broadcastTo(target.shape()).copy());
  }

  BoundLoop bind() {
    return builder
        .build()
        .bind(
            shape,
            reads,
            targets.stream().map(t -> Access.of(t.layout().broadcastTo(shape).strides())).toList());
  }

  long[] addresses() {
    List<Strided> all = new ArrayList<>(inputs);
    all.addAll(targets);
    return all.stream().mapToLong(Strided::address).toArray();
  }

  /** Compares the results of the leaf loops, and then of the emitted loops, with the eager ones. */
  BoundLoop check(String name, double tolerance) {
    BoundLoop loop = bind();
    List<Strided> originals = inputs.stream().map(Strided::copy).toList();
    List<Strided> first = new ArrayList<>();
    for (boolean emitted : new boolean[] {false, true}) {
      targets.forEach(target -> target.fill(77));
      for (int i = 0; i < inputs.size(); i++) {
        inputs.get(i).copyFrom(originals.get(i));
      }
      useEmitted(loop, emitted);
      loop.run(addresses());
      useEmitted(loop, false);
      for (int i = 0; i < targets.size(); i++) {
        String what =
            "%s %s, output %d of %d, emitted %s"
                .formatted(name, Arrays.toString(shape), i, targets.size(), emitted);
        if (emitted) {
          assertSame(what, first.get(i), targets.get(i), 0);
        } else {
          assertSame(what, expected.get(i), targets.get(i), tolerance);
          first.add(targets.get(i).copy());
        }
      }
    }
    return loop;
  }

  private static void useEmitted(BoundLoop loop, boolean emitted) {
    for (Stage stage : loop.stages()) {
      if (stage.shared != null) {
        stage.shared.warmup.force(emitted);
      }
    }
  }

  private static void assertSame(String what, Strided wanted, Strided actual, double tolerance) {
    assertArrayEquals(wanted.shape(), actual.shape(), what);
    Strided a = wanted.copy().reshape(-1);
    Strided b = actual.copy().reshape(-1);
    if (a.size() == 0 || a.segment().mismatch(b.segment()) < 0) {
      return;
    }
    if (a.dtype().isComplex()) {
      assertSame(what, a.real(), b.real(), tolerance);
      assertSame(what, a.imag(), b.imag(), tolerance);
      return;
    }
    for (long i = 0; i < a.size(); i++) {
      double x = a.getDouble(i);
      if (!a.dtype().isFloating()) {
        assertEquals(a.getLong(i), b.getLong(i), what);
      } else if (tolerance == 0) {
        assertEquals(x, b.getDouble(i), what);
      } else {
        double slack = Double.isFinite(x) ? tolerance * (1 + Math.abs(x)) : 0;
        assertEquals(x, b.getDouble(i), slack, what);
      }
    }
  }
}
