package dev.tartan.array.internal.reduce;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Settings;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Expression;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Scratch;
import dev.tartan.array.internal.elementwise.TileCursor;
import dev.tartan.array.internal.elementwise.Tiling;
import java.lang.ref.Reference;
import java.util.function.BiFunction;

/** Sums floating-point values in {@link Bins}, so that no order or sharing of them shows. */
public final class ReproducibleSum implements Accumulation {
  private static final String PROPERTY = "tartan.reproducible";

  /** The states that are worth a thread of their own. */
  private static final int GRAIN = 1 << 12;

  private final DType input;

  /** The real numbers in one element. */
  private final int parts;

  private ReproducibleSum(boolean complex) {
    input = complex ? DType.COMPLEX128 : DType.FLOAT64;
    parts = complex ? 2 : 1;
  }

  /** Returns whether reproducible mode is on. */
  public static boolean isEnabled() {
    return Settings.flag(PROPERTY, false);
  }

  /** Sums along axes, which stay with extent 1, and rounds to an inexact {@code dtype}. */
  static Strided sum(Expression terms, DType dtype, int[] axes, Peers peers) {
    ReproducibleSum sum = new ReproducibleSum(dtype.isComplex());
    Strided states = merge(ReduceDriver.reduce(terms, sum, axes), peers::combine);
    Strided result = Strided.empty(sum.input, states.select(-1, 0).shape());
    long from = states.address();
    long to = result.address();
    try {
      Parallel.ranges(
          states.size() / Bins.WORDS,
          GRAIN,
          (start, end) -> {
            Bins bins = new Bins();
            for (long i = start; i < end; i++) {
              Raw.setDouble(to + i * Double.BYTES, bins.value(from + i * Bins.BYTES));
            }
          });
    } finally {
      Reference.reachabilityFence(states);
      Reference.reachabilityFence(result);
    }
    return result.as(dtype);
  }

  /**
   * Merges contiguous states with others, given a way to fold an array with the others' arrays that
   * keeps its number of axes.
   */
  private static Strided merge(Strided states, BiFunction<Op, Strided, Strided> combine) {
    Strided ownTops = tops(states);
    Strided commonTops = combine.apply(Op.MAXIMUM, ownTops.copy());
    try {
      for (long i = 0; i < ownTops.size(); i++) {
        long top = Raw.getLong(commonTops.address() + i % commonTops.size() * Long.BYTES);
        Bins.raise(states.address() + i * Bins.BYTES, top);
      }
    } finally {
      Reference.reachabilityFence(states);
      Reference.reachabilityFence(commonTops);
    }
    Strided merged = combine.apply(Op.ADD, states);
    tops(merged).copyFrom(commonTops);
    return merged;
  }

  private static Strided tops(Strided states) {
    return states.slice(-1, 0, states.extent(-1), Bins.WORDS);
  }

  @Override
  public DType input() {
    return input;
  }

  @Override
  public Strided emptyState() {
    Strided state = Strided.empty(DType.INT64, (long) parts * Bins.WORDS);
    for (long part = 0; part < parts; part++) {
      Bins.clear(state.address() + part * Bins.BYTES);
    }
    return state;
  }

  @Override
  public int preferredRows() {
    return 256;
  }

  @Override
  public Strided merge(Strided states) {
    return merge(states, (op, array) -> Folds.fold(op, array, 0));
  }

  @Override
  public Accumulator open(Tiling tiling, Scratch scratch) {
    long states = scratch.take((long) tiling.columns().chunk() * parts * Bins.BYTES);
    Bins bins = new Bins();
    return new Accumulator() {
      private boolean started;

      @Override
      public void add(TileCursor tile) {
        long values = tile.read();
        for (long column = 0; column < (long) tile.columns() * parts; column++) {
          long state = states + column * Bins.BYTES;
          if (!started) {
            Bins.clear(state);
          }
          bins.add(state, values + column * Double.BYTES, tile.rowStep(), tile.rows());
        }
        started = true;
      }

      @Override
      public long finish(int columns) {
        started = false;
        return states;
      }
    };
  }
}
