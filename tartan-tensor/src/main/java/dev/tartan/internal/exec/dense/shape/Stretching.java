package dev.tartan.internal.exec.dense.shape;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Broadcasts;
import dev.tartan.layout.internal.Distributions;

/** Adds axes, removes those of extent 1, and repeats elements along them. */
public final class Stretching {
  private Stretching() {}

  /** Broadcasts to a shape that fits. The result is a view unless a cut axis grows. */
  public static DenseShard to(DenseShard tensor, long... shape) {
    long _ = Axes.size(shape);
    Distribution result = Broadcasts.stretch(tensor.distribution(), shape);
    Strided array = tensor.movedTo(Broadcasts.operand(result, tensor.shape())).array();
    return new DenseShard(
        tensor.world(), result, array.broadcastTo(result.localShape(tensor.world().rank())));
  }

  public static DenseShard insertAxis(DenseShard tensor, int axis) {
    return new DenseShard(
        tensor.world(),
        Distributions.insertAxis(tensor.distribution(), axis, 1),
        tensor.array().insertAxis(axis));
  }

  /** Removes unit axes. The ranks that one was cut over share another axis instead. */
  public static DenseShard dropAxes(DenseShard tensor, int... axes) {
    Distribution whole = Distributions.makeWhole(tensor.distribution(), axes);
    Distribution dropped = Distributions.dropAxes(whole, axes);
    return new DenseShard(
        tensor.world(),
        dropped,
        tensor.movedTo(whole).array().reshape(dropped.localShape(tensor.world().rank())));
  }
}
