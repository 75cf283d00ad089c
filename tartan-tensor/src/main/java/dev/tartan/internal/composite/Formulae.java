package dev.tartan.internal.composite;

import static dev.tartan.array.DType.BOOL;
import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.WeakScalars;
import dev.tartan.array.internal.stencil.Taps;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.Halos;
import dev.tartan.internal.exec.dense.rules.BlockMap;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Scan;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.internal.Distributions;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Elementwise operations that choose their formula, and those along an axis. */
public final class Formulae {
  private Formulae() {}

  /** The choices are values or weak Java numbers. */
  public static Value where(Value condition, Object x, Object y) {
    return condition.astype(BOOL).map(Op.WHERE, x, y);
  }

  /** The bounds are values, weak Java numbers or null. */
  public static Value clip(Value x, @Nullable Object low, @Nullable Object high) {
    // An integer bound beyond its own end of the type's range binds nothing, and is no error.
    if (x.dtype().isInteger() && low instanceof Number bound && WeakScalars.isInteger(bound)) {
      low = Math.max(bound.longValue(), IntegerLimits.min(x.dtype()));
    }
    if (x.dtype().isInteger() && high instanceof Number bound && WeakScalars.isInteger(bound)) {
      high = Math.min(bound.longValue(), IntegerLimits.max(x.dtype()));
    }
    if (low == null) {
      return high == null ? x : x.map(Op.MINIMUM, high);
    }
    return high == null ? x.map(Op.MAXIMUM, low) : x.map(Op.CLIP, low, high);
  }

  public static Value mapBlocks(Value x, UnaryOperator<NdArray> function) {
    return Opaque.one(
        "mapBlocks",
        List.of(function),
        null,
        in -> BlockMap.apply(DenseShard.of(in.getFirst()), function),
        Require.dense(x, "mapBlocks"));
  }

  /** Running sums or products. */
  public static Value scan(Op op, Value x, int axis, boolean includeInitial) {
    Require.dense(x, new Scan(op, axis, includeInitial).name());
    return new Scan(op, Axes.normalize(axis, x.ndim()), includeInitial).on(x);
  }

  /** Differences of neighbours. Aligning the two shifted views moves only the blocks' edges. */
  public static Value diff(Value x, int n, int axis) {
    if (n < 0) {
      throw new IllegalArgumentException("diff cannot be taken " + n + " times");
    }
    int along = Axes.normalize(axis, x.ndim());
    Op op = x.dtype() == BOOL ? Op.NOT_EQUAL : Op.SUBTRACT;
    Value result = x;
    for (int round = 0; round < n && result.extent(along) > 0; round++) {
      long count = result.extent(along) - 1;
      result =
          result.slice(along, Math.min(1, count), count).map(op, result.slice(along, 0, count));
    }
    return result;
  }

  /**
   * Sums each element's neighbours with weights. Ranks exchange halos, and pass over their shards
   * once.
   */
  public static Value correlate(Value x, Taps taps, boolean[] periodic) {
    Value field =
        Require.dense(
            x.astype(IntegerLimits.isIntegral(x.dtype()) ? FLOAT64 : x.dtype()), "a stencil");
    return Opaque.one(
        "stencil",
        List.of(taps, periodic),
        field.type(),
        in -> {
          DenseShard blocks =
              DenseShard.of(in.getFirst())
                  .movedTo(Distributions.contiguous(in.getFirst().distribution()));
          List<Halos.Ghost> ghosts = Halos.ghosts(blocks, taps.reach(), periodic);
          DenseShard sums = DenseShard.empty(blocks.world(), blocks.distribution(), blocks.dtype());
          taps.correlate(blocks.array(), sums.array());
          ghosts.forEach(ghost -> taps.addFrom(ghost.data(), ghost.origin(), sums.array()));
          return sums;
        },
        field);
  }
}
