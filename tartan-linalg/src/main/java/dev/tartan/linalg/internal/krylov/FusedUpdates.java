package dev.tartan.linalg.internal.krylov;

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.internal.Buffer;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.reduce.Folds;
import dev.tartan.array.internal.reduce.ReproducibleSum;
import java.lang.ref.Reference;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The vector work of a step of conjugate gradients in two passes, for long vectors of doubles and
 * at most a diagonal preconditioner. Memory sets the pace there, and separate passes read and write
 * half as much again.
 */
final class FusedUpdates {
  /** Shorter vectors stay in the cache, where separate SIMD passes are quicker. */
  private static final long LONG_VECTOR = 1 << 18;

  /** Pieces of a fixed length keep the sums the same on any number of threads. */
  private static final int PIECE = 1 << 14;

  private final Space space;
  private final Strided r;
  private final Strided p;
  private final Strided x;
  private final @Nullable Strided diagonal;
  private final int pieces;

  FusedUpdates(Space space, Strided r, Strided p, Strided x, @Nullable Strided diagonal) {
    this.space = space;
    this.r = r;
    this.p = p;
    this.x = x;
    this.diagonal = diagonal;
    this.pieces = Math.toIntExact(Math.ceilDiv(space.length(), PIECE));
  }

  /** All ranks decide alike. */
  static boolean suit(Space space, @Nullable Operator m) {
    return space.dtype() == FLOAT64
        && space.dimension() >= LONG_VECTOR
        && (m == null || m.diagonal() != null)
        && !ReproducibleSum.isEnabled();
  }

  /** Sets {@code r -= distance image}, and returns {@code r·r} and {@code r·Mr}. Collective. */
  double[] descend(double distance, Strided image) {
    double[] sums = new double[2 * pieces + 2];
    long to = r.address();
    long from = image.address();
    long weights = diagonal == null ? 0 : diagonal.address();
    run(
        image,
        piece -> {
          long skip = (long) piece * PIECE * Double.BYTES;
          if (diagonal == null) {
            sums[2 * piece] = descend(to + skip, distance, from + skip, length(piece));
            sums[2 * piece + 1] = sums[2 * piece];
          } else {
            descend(to + skip, distance, from + skip, weights + skip, piece, sums);
          }
        });
    return space.total(Folds.fold(Op.ADD, Coefficients.of(sums).reshape(-1, 2), 0)).toDoubleArray();
  }

  private static double descend(long r, double distance, long image, int length) {
    double squared = 0;
    for (int i = 0; i < length; i++) {
      double next = get(r, i) - distance * get(image, i);
      set(r, i, next);
      squared += next * next;
    }
    return squared;
  }

  private void descend(
      long r, double distance, long image, long weights, int piece, double[] sums) {
    double squared = 0;
    double weighted = 0;
    for (int i = 0, length = length(piece); i < length; i++) {
      double next = get(r, i) - distance * get(image, i);
      set(r, i, next);
      squared += next * next;
      weighted += next * (get(weights, i) * next);
    }
    sums[2 * piece] = squared;
    sums[2 * piece + 1] = weighted;
  }

  /** Sets {@code x += distance p}, and then {@code p = M r + turn p}. */
  void advance(double distance, double turn) {
    run(r, piece -> advance(piece, distance, turn));
  }

  private void advance(int piece, double distance, double turn) {
    long skip = (long) piece * PIECE * Double.BYTES;
    long xs = x.address() + skip;
    long ps = p.address() + skip;
    long rs = r.address() + skip;
    boolean weighs = diagonal != null;
    long weights = diagonal == null ? 0 : diagonal.address() + skip;
    for (int i = 0, length = length(piece); i < length; i++) {
      double direction = get(ps, i);
      double z = weighs ? get(weights, i) * get(rs, i) : get(rs, i);
      set(xs, i, get(xs, i) + distance * direction);
      set(ps, i, z + turn * direction);
    }
  }

  /** Each thread takes a run of pieces. Users can see the image and the diagonal, and free them. */
  private void run(Strided image, IntConsumer loop) {
    Buffer weights = (diagonal == null ? r : diagonal).buffer();
    weights.hold();
    try {
      image.buffer().hold();
      try {
        Parallel.ranges(
            pieces, 2, (from, to) -> IntStream.range((int) from, (int) to).forEach(loop));
      } finally {
        image.buffer().letGo();
      }
    } finally {
      weights.letGo();
      Reference.reachabilityFence(this);
    }
  }

  private int length(int piece) {
    return (int) Math.min(PIECE, space.length() - (long) piece * PIECE);
  }

  private static double get(long array, int index) {
    return Raw.getDouble(Raw.element(array, index, 3));
  }

  private static void set(long array, int index, double value) {
    Raw.setDouble(Raw.element(array, index, 3), value);
  }
}
