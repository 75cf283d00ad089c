package dev.tartan.internal.trace.gradient;

import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.fft.Kind;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.composite.Padding;
import dev.tartan.internal.exec.dense.fft.Transforms;
import dev.tartan.internal.op.Create;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Value;

/** The slopes of Fourier transforms. The adjoint of each is the opposite transform, scaled. */
final class FourierSlopes {
  private FourierSlopes() {}

  static Value of(Transforms.Transform transform, Value x, Value g) {
    int[] axes = Lists.ints(transform.axes());
    int last = axes[axes.length - 1];
    long length = transform.length();
    double points = (double) length;
    for (int axis : axes) {
      points *= axis == last ? 1 : (double) x.extent(axis);
    }
    Value slope =
        switch (transform.kind()) {
          case FORWARD, FROM_REAL ->
              Transforms.transform(g, axes, Kind.INVERSE, length).mul(points);
          case INVERSE -> Transforms.transform(g, axes, Kind.FORWARD, length).div(points);
          case TO_REAL -> {
            Value half = Transforms.transform(g, axes, Kind.FROM_REAL, length);
            yield half.mul(multiplicities(half, last, length).div(points));
          }
        };
    return resized(slope, last, x.extent(last));
  }

  /** A frequency also stands for its negative, unless that is itself. */
  private static Value multiplicities(Value half, int axis, long length) {
    Value unpaired = Create.lanes(half, axis).mul(2).map(Op.REMAINDER, length).map(Op.EQUAL, 0);
    return unpaired.map(Op.LOGICAL_NOT).astype(half.dtype().realType()).add(1);
  }

  /** Undoes the cropping or padding of the signal. */
  private static Value resized(Value slope, int axis, long extent) {
    if (slope.extent(axis) >= extent) {
      return slope.extent(axis) == extent ? slope : slope.slice(axis, 0, extent);
    }
    long[] after = new long[slope.ndim()];
    after[axis] = extent - slope.extent(axis);
    return new Padding(slope, new long[] {0}, after).with(Scalar.zero(slope.dtype()));
  }
}
