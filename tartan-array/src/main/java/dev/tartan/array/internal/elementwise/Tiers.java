package dev.tartan.array.internal.elementwise;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Simd;
import dev.tartan.array.internal.Warmup;
import java.lang.foreign.Arena;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A scalar loop and the SIMD loop that gives the same bits, which takes over once it is compiled. A
 * short program never loads the SIMD loop.
 *
 * @param <T> the kind of loop
 */
abstract class Tiers<T> {
  /** The simple steps on elements that take the scalar loop about as long as a compilation. */
  private static final long THRESHOLD = 30_000_000;

  /** What one element of a fold, a cast or a comparison counts as: the JIT leaves those scalar. */
  static final int UNVECTORISED = 4;

  /** Enough for a few vectors of any type, and for the 64 results that a comparison stores. */
  private static final int LENGTH = 67;

  private static final int ROW_BYTES = 1152;

  /** Calls without elements bring on the compilation sooner. */
  private static final int EMPTY_CALLS = 8;

  /**
   * A loop with so few steps runs a quarter faster when unrolled, and the compiler unrolls only a
   * loop that it has seen go round many times per call.
   */
  private static final int MOST_UNROLLED_EFFORT = 6;

  /** Scratch data for the one thread that exercises loops: results, and then rows of operands. */
  private static final class Exercise {
    static final long OUT = Arena.global().allocate((Fold.WAYS + 3L) * ROW_BYTES, 64).address();
    static final long ROWS = OUT + ROW_BYTES;
    static final long NANS = ROWS + (Fold.WAYS + 1L) * ROW_BYTES;

    static {
      for (int at = 0; at < (Fold.WAYS + 2) * ROW_BYTES; at += Integer.BYTES) {
        // These bits are near 1 both as a float and as half of a double.
        Raw.setInt(ROWS + at, ROWS + at < NANS ? 0x3FE00000 : -1);
      }
    }

    private Exercise() {}
  }

  private final T scalar;
  private final Warmup warmup;
  private T vector;
  private int exercises;

  Tiers(T scalar, Supplier<@Nullable T> lookup) {
    this.scalar = scalar;
    vector = scalar;
    warmup = new Warmup(THRESHOLD, () -> prepare(Simd.AVAILABLE ? lookup.get() : null));
  }

  /** Takes every branch of a SIMD loop, over several rounds. */
  abstract void exercise(T loop, int round);

  final T choose(long work) {
    return warmup.ready(work) ? vector : scalar;
  }

  private @Nullable Runnable prepare(@Nullable T found) {
    if (found == null) {
      return null;
    }
    vector = found;
    return () -> exercise(found, exercises++);
  }

  static final class OfLoop extends Tiers<Loop> implements Loop {
    private final int effort;
    private final int lanes;

    /** Takes how many simple steps one element costs. */
    OfLoop(Kernel scalar, int effort, Supplier<@Nullable Loop> lookup) {
      super(scalar.loop(), lookup);
      this.effort = effort;
      lanes = RowFold.LINE / scalar.input().realType().byteSize();
    }

    @Override
    public void run(long out, long x, long y, long z, int n) {
      choose((long) n * effort).run(out, x, y, z, n);
    }

    @Override
    void exercise(Loop loop, int round) {
      long rows = Exercise.ROWS;
      boolean unrolls = effort <= MOST_UNROLLED_EFFORT;
      int usual = unrolls ? LENGTH / lanes * lanes : lanes;
      loop.run(Exercise.OUT, rows, rows, rows, round % 4 == 0 ? LENGTH : usual);
      for (int call = 0; call < (unrolls ? 1 : EMPTY_CALLS); call++) {
        loop.run(Exercise.OUT, rows, rows, rows, 0);
      }
      // The scalar formula may allocate, so most rounds must do without it.
      if (round % 7 == 0) {
        loop.run(Exercise.OUT, Exercise.NANS, Exercise.NANS, Exercise.NANS, lanes);
      }
    }
  }

  static final class OfFold extends Tiers<Fold> implements Fold {
    private static final int[] COUNTS = {1, 3, WAYS};

    private final int lanes;

    OfFold(Fold scalar, DType dtype, Supplier<@Nullable Fold> lookup) {
      super(scalar, lookup);
      lanes = RowFold.LINE / dtype.byteSize();
    }

    @Override
    public void run(long out, long rows, long step, int count, int n) {
      choose((long) n * count * UNVECTORISED).run(out, rows, step, count, n);
    }

    @Override
    void exercise(Fold fold, int round) {
      for (int count : COUNTS) {
        fold.run(Exercise.OUT, Exercise.ROWS, ROW_BYTES, count, 2 * lanes + round % 2);
        for (int call = 0; call < EMPTY_CALLS; call++) {
          fold.run(Exercise.OUT, Exercise.ROWS, ROW_BYTES, count, 0);
        }
      }
    }
  }

  static final class OfRowFold extends Tiers<RowFold> implements RowFold {
    private final int lanes;

    OfRowFold(RowFold scalar, DType dtype, Supplier<@Nullable RowFold> lookup) {
      super(scalar, lookup);
      lanes = LINE / dtype.byteSize();
    }

    @Override
    public void run(long out, long rows, long step, int count, int n) {
      choose((long) n * count * UNVECTORISED).run(out, rows, step, count, n);
    }

    @Override
    void exercise(RowFold fold, int round) {
      fold.run(Exercise.OUT, Exercise.ROWS, ROW_BYTES, 2, 11 * lanes + round % 3);
      for (int call = 0; call < EMPTY_CALLS; call++) {
        fold.run(Exercise.OUT, Exercise.ROWS, ROW_BYTES, 1, call == 0 ? 2 : lanes);
      }
    }
  }
}
