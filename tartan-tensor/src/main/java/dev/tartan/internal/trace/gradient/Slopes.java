package dev.tartan.internal.trace.gradient;

import dev.tartan.array.DType;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.composite.Aggregates;
import dev.tartan.internal.composite.Factory;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Value;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Gives slopes the shapes, types and places of their values. */
final class Slopes {
  private Slopes() {}

  /** Returns a 0-d value of the model's type. */
  static Value number(Value model, long value) {
    return Factory.replicated(model.world()).filled(Scalar.of(model.dtype(), value));
  }

  /** Returns dense zeros of the model's type, shape and distribution. */
  static Value zeros(Value model) {
    return Factory.distributed(model.world(), model.distribution())
        .filled(Scalar.zero(model.dtype()), model.shape());
  }

  static Value conjugate(Value x) {
    return x.dtype().isComplex() ? x.map(Op.CONJ) : x;
  }

  /** Casts a slope. A real value takes the real part of a complex one. */
  static Value cast(Value slope, DType dtype) {
    return (slope.dtype().isComplex() && !dtype.isComplex() ? slope.map(Op.REAL) : slope)
        .astype(dtype);
  }

  /** Sums a slope over the axes along which its operand was broadcast, and casts it. */
  static Value fitted(Value slope, Value operand) {
    int added = slope.ndim() - operand.ndim();
    int[] axes =
        IntStream.range(0, slope.ndim())
            .filter(a -> slope.extent(a) != 1 && (a < added || operand.extent(a - added) == 1))
            .toArray();
    Value sum = axes.length == 0 ? slope : Aggregates.sum(slope, true, axes);
    Value cast = cast(operand.isSparse() ? sum : sum.toDense(), operand.dtype());
    return cast.dropAxes(IntStream.range(0, added).toArray());
  }

  static Value stretched(Value slope, long[] shape) {
    return Arrays.equals(slope.shape(), shape) ? slope : slope.broadcastTo(shape);
  }

  /** Gives a slope its value's shape, and leaves each rank only its own part to work on. */
  static Value spread(Value slope, Value value) {
    Value whole = stretched(slope, value.shape());
    return whole.isReplicated() && !value.isReplicated() && !Interpreters.defers()
        ? whole.redistribute(value.distribution())
        : whole;
  }
}
