package dev.tartan.internal.op;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.index.RunFiller;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.array.internal.index.Tabulation;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.List;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** Makes a dense tensor of no operands. */
public record Create(Distribution distribution, DType dtype, Source source) implements Primitive {
  /** Where the elements come from. */
  public sealed interface Source {}

  public record Constant(Scalar value) implements Source {}

  /** Ones on the diagonal {@code offset} above the main one. */
  public record Eye(long offset) implements Source {}

  /** Elements that follow from their row-major positions. */
  public record Positions(RunFiller filler, boolean byUser) implements Source {}

  /** Random elements, which are others every time. */
  public record Draw(Supplier<RunFiller> next) implements Source {}

  public Value in(Ranks world) {
    long _ = Axes.size(distribution.shape());
    return on(world, List.of()).getFirst();
  }

  @Override
  public String name() {
    return source instanceof Draw ? "random" : "create";
  }

  @Override
  public boolean mayFail() {
    return source instanceof Positions positions && positions.byUser();
  }

  @Override
  public List<TensorType> infer(List<TensorType> operands) {
    return List.of(TensorType.dense(dtype, distribution.shape()));
  }

  /** Returns the indices of one axis of a value, in a shape that broadcasts against it. */
  public static Value lanes(Value model, int axis) {
    long extent = model.extent(axis);
    Source counting = new Positions(Sequences.ofLongs(0, 1), false);
    return new Create(Distributions.automatic(model.world().size(), extent), DType.INT64, counting)
        .in(model.world())
        .reshape(Axes.alongOne(model.ndim(), axis, extent));
  }

  private static Create tabulating(
      Distribution distribution, DType dtype, ObjLongConsumer<long[]> writer) {
    return new Create(
        distribution, dtype, new Positions(Tabulation.of(distribution.shape(), writer), true));
  }

  /** Returns the FLOAT64 elements that a function gives for their indices. */
  public static Create doubles(Distribution distribution, ToDoubleFunction<long[]> function) {
    return tabulating(
        distribution,
        DType.FLOAT64,
        (index, address) -> Raw.setDouble(address, function.applyAsDouble(index)));
  }

  /** As {@link #doubles}, for INT64. */
  public static Create longs(Distribution distribution, ToLongFunction<long[]> function) {
    return tabulating(
        distribution,
        DType.INT64,
        (index, address) -> Raw.setLong(address, function.applyAsLong(index)));
  }
}
