package dev.tartan.linalg.internal.krylov;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.numbers.complex.Complex;
import org.jspecify.annotations.Nullable;

/**
 * A Lanczos process that, when its basis is full, goes on from its best Ritz vectors.
 *
 * <p>One start vector reaches only one vector of a repeated value. So when the wanted pairs have
 * converged, the process goes on from a random vector orthogonal to them, until the best value that
 * this leads to is clearly no better than theirs.
 */
abstract class ThickRestart {
  /** A Ritz vector may hold this much of a better vector, and still show that there is none. */
  private static final double HIDDEN_SHARE = 1e-3;

  /** Ritz values are found at every step up to this size of the basis, and then less often. */
  private static final int CHEAP_SIZE = 40;

  /**
   * The values of the projected operator, the most wanted first, with a column for each. The left
   * vectors of a Hermitian operator are its right ones.
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Ritz(double[] values, Strided right, Strided left) {}

  final Space space;
  final Progress progress;
  final Gain gain;
  final Spectrum.End end;
  final int count;
  final int capacity;
  final Subspace basis;

  /** The operator in the basis; only the upper half is kept. */
  final Strided projected;

  /** How many rows came through the last restart. The next one's image has a part along each. */
  int kept;

  private int size;
  private double operatorNorm;
  private double estimate = Double.POSITIVE_INFINITY;

  /** The merits of the values that last converged, if a search for others has begun. */
  private double @Nullable [] settled;

  /** A capacity of 0 stands for the default. */
  ThickRestart(Space space, int count, Spectrum.End end, int capacity, Progress progress) {
    Spectrum.requireCount(count, space, progress);
    long asked = capacity == 0 ? Math.max(30, 2L * count + 10) : capacity;
    if (asked < Math.min(count + 2L, space.dimension()) || progress.stepsLeft() < count) {
      throw new IllegalArgumentException(
          "for %d values, %s needs at least %d steps and a subspace of %d vectors, not %d and %d"
              .formatted(count, progress.method(), count, count + 2, progress.stepsLeft(), asked));
    }
    this.space = space;
    this.progress = progress;
    this.gain = progress.operatorGain();
    this.end = end;
    this.count = count;
    this.capacity = Math.toIntExact(Math.min(asked, space.dimension()));
    this.basis = new Subspace(space, this.capacity + 1L, progress);
    this.projected = Strided.zeros(space.wideType(), this.capacity, this.capacity);
  }

  /** Fills a column of the projection, and the next row of the basis. Returns their coupling. */
  abstract double extend(int column);

  abstract Ritz ritz(Strided matrix);

  /** Replaces the first rows of the bases by the Ritz vectors. */
  abstract void rotate(Ritz chosen);

  /** Returns the norm of the residual of one pair, whose vectors are in that row. */
  abstract double residual(int row, double value);

  /** Returns copies of the first rows of the bases. */
  abstract List<Strided> vectors();

  final Spectrum run(@Nullable Strided start, boolean ascending) {
    if (start == null) {
      basis.appendRandom(0);
    } else {
      basis.start(0, start);
    }
    double[] values = null;
    while (values == null) {
      try (MemoryScope _ = MemoryScope.open()) {
        values = step(start != null, ascending);
      }
      progress.step(gain.restored(estimate));
    }
    double largest = 0;
    boolean converged = true;
    for (int i = 0; i < count; i++) {
      try (MemoryScope _ = MemoryScope.open()) {
        double residual = residual(i, values[i]);
        largest = Math.max(largest, residual);
        converged &=
            residual <= Spectrum.allowed(values[i], progress.tolerance(), operatorNorm, space);
      }
    }
    Strided restored = Coefficients.of(Arrays.stream(values).map(gain::restored).toArray());
    return new Spectrum(restored, vectors(), gain.restored(largest), converged);
  }

  /** Returns the values if this step is the last, and then leaves their vectors in the bases. */
  private double @Nullable [] step(boolean givenStart, boolean ascending) {
    double coupling = extend(size++);
    boolean last = progress.stepsLeft() == 1 || size == space.dimension();
    if (!last && size < capacity && (size < count || size % (1 + size / CHEAP_SIZE) != 0)) {
      return null;
    }
    Ritz ritz = ritz(Coefficients.corner(projected, size, size));
    double[] merits = Arrays.stream(ritz.values).map(end::merit).toArray();
    double[] residuals =
        Arrays.stream(Coefficients.toArray(ritz.left.select(0, size - 1L)))
            .mapToDouble(weight -> coupling * weight.abs())
            .toArray();
    operatorNorm = Arrays.stream(merits).map(Math::abs).reduce(operatorNorm, Math::max);
    estimate = Arrays.stream(residuals, 0, count).max().orElseThrow();
    if (!last && hasConverged(merits, residuals)) {
      // A given start may itself lie in an invariant subspace.
      boolean trapped = givenStart && coupling <= Spectrum.allowed(0, 0, operatorNorm, space);
      last = settled == null ? count == 1 && !trapped : !hasImproved(merits, settled);
      if (!last) {
        settled = merits;
        restart(ritz, count);
        basis.appendRandom(count);
        return null;
      }
    }
    if (last) {
      double[] wanted = Arrays.copyOf(ritz.values, count);
      Ritz chosen = chosen(ritz, (ascending ? Spectrum.End.SMALLEST : end).order(wanted));
      rotate(chosen);
      return chosen.values;
    }
    if (size == capacity) {
      restart(ritz, count + 1 + (capacity - count - 2) * 2 / 5);
      basis.row(size).copyFrom(basis.row(capacity));
    }
    return null;
  }

  private boolean hasConverged(double[] merits, double[] residuals) {
    if (IntStream.range(0, count).anyMatch(i -> residuals[i] > goal(merits[i]))) {
      return false;
    }
    return settled == null
        || residuals[count]
            <= Math.max(goal(merits[count]), HIDDEN_SHARE * (merits[count - 1] - merits[count]));
  }

  private boolean hasImproved(double[] merits, double[] before) {
    return IntStream.range(0, count)
        .anyMatch(
            i ->
                merits[i] - before[i]
                    > Spectrum.allowed(merits[i], progress.tolerance(), operatorNorm, space));
  }

  /** Vectors of one value may mix later, so the estimates must be well within the tolerance. */
  private double goal(double value) {
    double share = progress.tolerance() / (2 * Math.sqrt(count));
    return Math.max(share * Math.abs(value), space.epsilon() * operatorNorm);
  }

  private void restart(Ritz ritz, int keep) {
    rotate(chosen(ritz, IntStream.range(0, keep).toArray()));
    projected.fill(0);
    for (int i = 0; i < keep; i++) {
      projected.real().setDouble(ritz.values[i], i, i);
    }
    size = keep;
    kept = keep;
  }

  static Ritz chosen(Ritz ritz, int[] positions) {
    return new Ritz(
        Arrays.stream(positions).mapToDouble(i -> ritz.values[i]).toArray(),
        Coefficients.columns(ritz.right, positions),
        Coefficients.columns(ritz.left, positions));
  }

  /** Appends an image to a basis, or a random vector if the image adds nothing. */
  static Subspace.Expansion append(Subspace to, int row, Strided image, int likely) {
    Subspace.Expansion expansion = to.append(row, image, likely);
    if (expansion.rest() == 0) {
      to.appendRandom(row);
    }
    return expansion;
  }

  final void setColumn(int column, Complex[] entries) {
    Strided top = projected.select(1, column).slice(0, 0, entries.length);
    top.copyFrom(Coefficients.of(projected.dtype(), entries));
  }

  /** Returns {@code |image - value x|}. */
  static double distance(Space of, Strided image, double value, Strided x) {
    Strided difference = Strided.emptyLike(x, x.dtype());
    Vectors.addScaled(difference, image, -value, x);
    return of.norm(difference);
  }
}
