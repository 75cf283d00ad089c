package dev.tartan.internal.exec;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.JavaArrays;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.common.Operation;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.internal.op.Ranks;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Copies tensors out. A sparse one comes out with its fill written in. */
public final class Export {
  private Export() {}

  /** Returns a 0-d tensor's element without communicating. */
  public static Strided scalar(Value value, String call) {
    if (value.ndim() != 0) {
      throw new IllegalArgumentException(
          "only a 0-d tensor is a number, and this one has shape %s; index or reduce it first"
              .formatted(Axes.format(value.shape())));
    }
    return Shard.of(value, call).scalar();
  }

  public static double[] toDoubles(Value value) {
    return (double[]) toArray(value, DType.FLOAT64, "toDoubleArray");
  }

  public static Object toArray(Value value, DType dtype, String call) {
    if (value.dtype().isComplex()) {
      throw new IllegalArgumentException(
          value.dtype() + " values are not real numbers; take their real and imag parts first");
    }
    if (Distributions.elements(value.distribution()) > JavaArrays.MAX_LENGTH) {
      throw new IllegalArgumentException(
          "a tensor of shape " + Axes.format(value.shape()) + " does not fit in a Java array");
    }
    return read(value, call, dense -> JavaArrays.toArray(Splits.whole(dense), dtype));
  }

  public static NdArray allGather(Value value) {
    Distribution whole = Distribution.replicated(value.world().size(), value.shape());
    return read(value, "allGather", dense -> dense.copiedTo(whole).array());
  }

  public static Optional<NdArray> gather(Value value, int root) {
    Ranks world = value.world();
    Require.rank(world, root);
    Distribution target =
        value.ndim() == 0 ? value.distribution() : Splits.onRank(world.size(), root, value.shape());
    NdArray copy = read(value, "gather", dense -> dense.copiedTo(target).array());
    return world.rank() == root ? Optional.of(copy) : Optional.empty();
  }

  /** Runs an operation that turns a tensor, made dense, into something other than a tensor. */
  public static <T> T read(Value value, String call, Function<DenseShard, T> reader) {
    Shard shard = Shard.of(value, call);
    return Operation.run(
        shard.world(), List.of(shard), () -> reader.apply(DenseShard.of(shard.toDense())));
  }
}
