package dev.tartan.linalg.internal.krylov;

import static dev.tartan.array.DType.FLOAT64;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.elementwise.Ufunc;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.apache.commons.numbers.complex.Complex;
import org.jspecify.annotations.Nullable;

/**
 * The action of an operator's exponential, by Arnoldi's method. Time is cut into steps that are as
 * long as Saad's estimate of the error allows, so the basis stays small.
 *
 * <p>The estimate holds for any basis, so each vector is made orthogonal to only the last two. If
 * that lets the result's terms cancel, the step is taken again with an orthogonal basis.
 */
public final class Exponential {
  private static final int BASIS = 30;
  private static final double ROUNDING_ERRORS = 4;
  private static final double MOST_CANCELLATION = 4;
  private static final double SHORTER = 0.7;
  private static final double LONGER = 1.5;

  /** A step may change the vector's length by at most this factor. */
  private static final double MOST_GROWTH = 0x1p100;

  /** Past so many powers of two, every element has overflowed or underflowed. */
  private static final int OUT_OF_RANGE = 2200;

  private final Space space;
  private final Progress progress;
  private final Gain gain;
  private final Operator a;
  private final UnaryOperator<Strided> expm;
  private final Subspace basis;
  private final int capacity;
  private final Strided hessenberg;
  private boolean orthogonal;

  /** The function {@code expm} gives the exponential of a small matrix. */
  public Exponential(Space space, Operator a, UnaryOperator<Strided> expm, Progress progress) {
    this.space = space;
    this.progress = progress;
    this.gain = progress.operatorGain();
    this.a = gain.divide(a, space, space);
    this.expm = expm;
    this.capacity = (int) Math.min(BASIS, space.dimension());
    this.orthogonal = space.dimension() <= BASIS;
    this.basis = new Subspace(space, capacity + 1L, progress);
    this.hessenberg = Strided.empty(space.wideType(), capacity + 1L, capacity + 1L);
  }

  /** Returns {@code exp(time a) b}. */
  public Strided apply(Strided b, double time) {
    double largest = space.largest(b);
    if (!Double.isFinite(largest) || !Double.isFinite(time)) {
      throw new IllegalArgumentException(
          progress.method() + " cannot take a vector or a time that is NaN or infinite");
    }
    Strided result = space.vector();
    if (largest == 0 || time == 0) {
      result.copyFrom(b);
      return result;
    }
    // The vector is the first row times length 2^exponent.
    int exponent = Vectors.exponent(largest);
    double length = basis.start(0, b);
    double step = Double.POSITIVE_INFINITY;
    for (double left = Math.abs(time); left > 0 && Math.abs(exponent) < OUT_OF_RANGE; ) {
      try (MemoryScope _ = MemoryScope.open()) {
        int size = expand(left);
        step = Math.min(left, LONGER * step);
        Strided weights;
        while ((weights = weights(size, Math.copySign(step, time))) == null) {
          step *= SHORTER;
        }
        double growth = norm(weights);
        if (left - step == left && growth > 0.5 && growth < 2) {
          throw new IllegalArgumentException(
              progress.method() + " would never finish: the time times the operator is too large");
        }
        basis.combine(Ufunc.apply(Op.DIVIDE, weights, Strided.scalar(FLOAT64, growth)), size);
        double kept = space.norm(basis.row(size));
        if (!orthogonal && kept * MOST_CANCELLATION < 1) {
          orthogonal = true;
          continue;
        }
        Vectors.scale(basis.row(0), 1 / kept, basis.row(size));
        left -= step;
        length *= growth * kept;
        exponent += Math.getExponent(length);
        length = Math.scalb(length, -Math.getExponent(length));
      }
    }
    Vectors.scale(result, length, basis.row(0));
    Vectors.shift(result, exponent, result);
    return result;
  }

  /** Takes Arnoldi steps until they are enough for a time, or fill the basis. Returns how many. */
  private int expand(double time) {
    hessenberg.fill(0);
    int size = 0;
    // The leading term of the error's series.
    for (double term = 1; size < capacity && term > space.epsilon(); size++) {
      try (MemoryScope _ = MemoryScope.open()) {
        int first = orthogonal ? 0 : Math.max(0, size - 1);
        Subspace.Expansion image = basis.append(size + 1, a.apply(basis.row(size)), first, first);
        double rest = size + 1 == space.dimension() ? 0 : image.rest();
        Strided column = hessenberg.select(1, size);
        column.slice(0, 0, size + 1L).copyFrom(Coefficients.of(column.dtype(), image.along()));
        column.real().setDouble(rest, size + 1L);
        term *= rest * gain.restored(time) / (size + 1);
      }
      progress.step(0);
    }
    return size;
  }

  /** Returns the vector after a time, as a column of weights, or null if that time is too long. */
  private @Nullable Strided weights(int size, double time) {
    Strided scaled =
        Ufunc.apply(
            Op.MULTIPLY,
            Coefficients.corner(hessenberg, size + 1L, size + 1L),
            Strided.scalar(FLOAT64, gain.restored(time)));
    if (!Double.isFinite(norm(scaled))) {
      return null;
    }
    Strided column = expm.apply(scaled).slice(1, 0, 1);
    Strided weights = column.slice(0, 0, size);
    double growth = norm(weights);
    double error = norm(column.slice(0, size, size + 1L));
    boolean inRange = growth < MOST_GROWTH && growth > 1 / MOST_GROWTH;
    return inRange && error <= ROUNDING_ERRORS * space.epsilon() * growth ? weights : null;
  }

  private static double norm(Strided small) {
    return Math.sqrt(Arrays.stream(Coefficients.toArray(small)).mapToDouble(Complex::norm).sum());
  }
}
