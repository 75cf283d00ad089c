package dev.tartan.internal.trace;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.op.Ranks;
import dev.tartan.internal.op.Storage;
import dev.tartan.internal.op.TensorType;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import org.jspecify.annotations.Nullable;

/** A tensor that a recorded function was given or made. It has a type, but no elements. */
final class Recorded implements Value {
  /** Its number in the graph, which rises in the order of recording. */
  final int slot;

  /** What makes it; null for an input or a captured tensor. */
  @Nullable Node node;

  private final Ranks world;
  private final TensorType type;
  private final Distribution forecast;

  Recorded(int slot, Ranks world, TensorType type, Distribution forecast) {
    this.slot = slot;
    this.world = world;
    this.type = type;
    this.forecast = forecast;
  }

  /** Returns the bytes of the largest shard, were it dense. */
  double shardBytes() {
    return Distributions.largestShard(forecast) * dtype().byteSize();
  }

  double elements() {
    return Distributions.elements(forecast);
  }

  @Override
  public Ranks world() {
    return world;
  }

  @Override
  public TensorType type() {
    return type;
  }

  @Override
  public DType dtype() {
    return type.dtype();
  }

  @Override
  public Distribution distribution() {
    return forecast;
  }

  @Override
  public Storage storage() {
    return type.storage();
  }

  @Override
  public @Nullable Scalar fill() {
    return type.fill();
  }

  @Override
  public Value computed(String call) {
    throw new IllegalStateException(
        call
            + " needs the elements of a tensor that Compiled has only recorded; return the tensor and use"
            + " the result outside, choose by Elementwise.where, or debug with -Dtartan.compile=false");
  }

  @Override
  public String toString() {
    return "Tensor(" + dtype() + ", " + Axes.format(shape()) + ", recorded)";
  }
}
