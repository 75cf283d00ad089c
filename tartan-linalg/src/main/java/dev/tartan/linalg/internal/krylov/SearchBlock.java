package dev.tartan.linalg.internal.krylov;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * LOBPCG's vectors, which are orthonormal under an operator b, with their images under a and b.
 * Whole blocks are orthonormalised at once, so the reductions do not grow with their size.
 */
final class SearchBlock {
  /** A pass is repeated if the least eigenvalue of its scaled Gram matrix was below this. */
  private static final double WELL_APART = 0.01;

  private static final int MOST_PASSES = 4;

  final Subspace vectors;
  final Subspace images;

  /** The images under b; without one, the vectors themselves. */
  final Subspace weighted;

  private final Space space;
  private final Operator a;
  private final @Nullable Operator b;
  private final Progress progress;

  SearchBlock(Space space, Operator a, @Nullable Operator b, long capacity, Progress progress) {
    this.space = space;
    this.a = a;
    this.b = b;
    this.progress = progress;
    vectors = new Subspace(space, capacity, progress);
    images = new Subspace(space, capacity, progress);
    weighted = b == null ? vectors : new Subspace(space, capacity, progress);
  }

  /**
   * Makes some rows orthonormal to those before and to each other, and finds their images. Returns
   * where they end once the dependent ones are dropped.
   */
  int admit(int from, int to) {
    if (from > 0 && to > from) {
      Strided fresh = vectors.rows(from, to);
      Strided overlaps = space.overlaps(weighted.rows(0, from), fresh);
      Vectors.addCombinations(fresh, Coefficients.negative(overlaps), vectors.rows(0, from));
    }
    int end = to;
    double least = 0;
    for (int pass = 0; pass < MOST_PASSES && end > from && least < WELL_APART; pass++) {
      weigh(from, end);
      Strided gram = space.overlaps(vectors.rows(0, end), weighted.rows(from, end));
      Strided old = gram.slice(0, 0, from);
      Strided own = gram.slice(0, from, end);
      Strided scales = scales(own);
      Coefficients.multiply(Coefficients.negative(Coefficients.adjoint(old)), old, own, true);
      List<Strided> pairs =
          Coefficients.eigh(progress.method(), times(times(own, scales), scales.insertAxis(1)));
      double[] values = pairs.getFirst().toDoubleArray();
      double noise = 10.0 * values.length * space.epsilon();
      if (values[0] < -Math.sqrt(noise) && b != null) {
        throw indefinite();
      }
      int[] kept = IntStream.range(0, values.length).filter(i -> values[i] > noise).toArray();
      Strided lengths =
          Coefficients.of(
              Arrays.stream(kept).mapToDouble(i -> Math.pow(values[i], -0.5)).toArray());
      Strided mix =
          times(times(Coefficients.columns(pairs.getLast(), kept), lengths), scales.insertAxis(1));
      Strided weights = Strided.empty(space.wideType(), end, kept.length);
      weights.slice(0, 0, from).copyFrom(Coefficients.negative(Coefficients.product(old, mix)));
      weights.slice(0, from, end).copyFrom(mix);
      combineWeighted(weights, from);
      end = from + kept.length;
      least = kept.length == 0 ? 0 : values[kept[0]];
    }
    if (end > from) {
      a.applyToRows(vectors.rows(from, end), images.rows(from, end));
    }
    return end;
  }

  /** Computes the first images afresh, without the errors that combining them has gathered. */
  void refresh(int count) {
    a.applyToRows(vectors.rows(0, count), images.rows(0, count));
    weigh(0, count);
  }

  /** Replaces the first rows by combinations of them; see {@link Subspace#combine}. */
  void combine(Strided weights) {
    images.combine(weights, 0);
    combineWeighted(weights, 0);
  }

  private void combineWeighted(Strided weights, int at) {
    vectors.combine(weights, at);
    if (b != null) {
      weighted.combine(weights, at);
    }
  }

  private void weigh(int from, int to) {
    if (b != null) {
      b.applyToRows(vectors.rows(from, to), weighted.rows(from, to));
    }
  }

  /** Returns the factors that give a Gram matrix a diagonal of ones, or of zeros. */
  private Strided scales(Strided gram) {
    double[] scales = new double[(int) gram.extent(0)];
    for (int i = 0; i < scales.length; i++) {
      double squared = progress.finite(gram.real().getDouble(i, i));
      if (squared < 0) {
        throw indefinite();
      }
      scales[i] = squared > 0 ? 1 / Math.sqrt(squared) : 0;
    }
    return Coefficients.of(scales);
  }

  IllegalArgumentException indefinite() {
    return new IllegalArgumentException(
        progress.method()
            + " needs a positive definite mass operator, but a vector v has v·Bv <= 0");
  }

  private static Strided times(Strided x, Strided y) {
    return Ufunc.apply(Op.MULTIPLY, x, y);
  }
}
