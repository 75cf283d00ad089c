package dev.tartan.linalg.internal.krylov;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Knyazev's locally optimal block preconditioned conjugate gradients, for {@code a v = λ b v}. The
 * search space holds the Ritz vectors, their last moves and their preconditioned residuals. It is
 * kept orthonormal, as Duersch, Shao, Yang and Gu do, so that it survives convergence.
 */
public final class Lobpcg {
  /** The estimates must be this far within what is allowed, since the images drift. */
  private static final double MARGIN = 0.25;

  /** So many times may the true residuals contradict the estimates. */
  private static final int PATIENCE = 4;

  private final Space space;
  private final @Nullable Operator m;
  private final Spectrum.End end;
  private final Progress progress;
  private final Gain gain;
  private final Gain massGain;
  private final int count;

  /** A few more vectors than are wanted keep a close neighbour from slowing the last one. */
  private final int width;

  private final SearchBlock block;
  private final Subspace residuals;
  private final double[] norms;
  private final double[] allowed;
  private double[] values = {};
  private double operatorNorm;

  public Lobpcg(
      Space space,
      Operator a,
      @Nullable Operator b,
      @Nullable Operator preconditioner,
      int count,
      Spectrum.End end,
      Progress progress) {
    Spectrum.requireCount(count, space, progress);
    this.space = space;
    this.m = Gain.preconditioner(progress.method(), preconditioner, space);
    this.end = end;
    this.progress = progress;
    this.gain = progress.operatorGain();
    this.massGain = new Gain("the mass operator of " + progress.method());
    this.count = count;
    this.width = (int) Math.min(space.dimension(), count + (count + 2L) / 4);
    Operator mass = b == null ? null : massGain.divide(b, space, space);
    this.block = new SearchBlock(space, gain.divide(a, space, space), mass, 3L * width, progress);
    this.residuals = new Subspace(space, width, progress);
    this.norms = new double[width];
    this.allowed = new double[width];
  }

  /** Returns the values in ascending order. Random vectors make up for those not in the start. */
  public Spectrum find(@Nullable Strided startRows) {
    int size;
    try (MemoryScope _ = MemoryScope.open()) {
      size = project(begin(startRows), new int[0]);
    }
    boolean stuck = false;
    for (int checks = 0; ; ) {
      boolean last = stuck || progress.stepsLeft() == 0;
      try (MemoryScope _ = MemoryScope.open()) {
        if (last || isWithin(MARGIN)) {
          block.refresh(size);
          measure();
          if (last || isWithin(1) || ++checks == PATIENCE) {
            break;
          }
        }
        int[] active =
            IntStream.range(0, width).filter(i -> norms[i] > MARGIN * allowed[i]).toArray();
        int grown = search(size, active);
        stuck = grown == size;
        size = project(grown, active);
      }
      progress.step(largestResidual());
    }
    return result();
  }

  private int begin(@Nullable Strided startRows) {
    int given = startRows == null ? 0 : (int) Math.min(width, startRows.extent(0));
    for (int i = 0; startRows != null && i < given; i++) {
      block.vectors.start(i, startRows.select(0, i));
    }
    int size = 0;
    for (int tries = 0; size < width; tries++, given = size) {
      if (tries == PATIENCE) {
        throw block.indefinite();
      }
      IntStream.range(given, width).forEach(i -> space.randomize(block.vectors.row(i)));
      size = block.admit(size, width);
    }
    return size;
  }

  /** Adds the preconditioned residuals to the search space, and returns its new size. */
  private int search(int size, int[] active) {
    int added = (int) Math.min(active.length, space.dimension() - size);
    for (int i = 0; i < added; i++) {
      Strided row = m == null ? block.vectors.row(size + i) : residuals.row(i);
      Vectors.scale(row, 1 / norms[active[i]], residuals.row(active[i]));
    }
    if (m != null && added > 0) {
      m.applyToRows(residuals.rows(0, added), block.vectors.rows(size, size + added));
    }
    return block.admit(size, size + added);
  }

  /** Cuts the search space down to the best Ritz vectors and the moves of the active ones. */
  private int project(int size, int[] active) {
    Strided both =
        space.overlaps(
            block.vectors.rows(0, size), block.images.rows(0, size), block.weighted.rows(0, size));
    Arrays.stream(Coefficients.toArray(both)).forEach(each -> progress.finite(each.abs()));
    List<Strided> pairs =
        Coefficients.eigh(
            progress.method(), both.slice(1, 0, size), both.slice(1, size, 2L * size));
    double[] found = pairs.getFirst().toDoubleArray();
    int[] order = end.order(found);
    values = Arrays.stream(order, 0, width).mapToDouble(i -> found[i]).toArray();
    operatorNorm = Arrays.stream(found).map(Math::abs).reduce(operatorNorm, Math::max);

    Strided weights = Coefficients.columns(pairs.getLast(), order);
    int moves = Math.min(active.length, size - width);
    if (moves > 0) {
      // The old Ritz vectors' parts along the new ones that are not kept span the moves.
      Strided others = weights.slice(1, width, size);
      Strided parts = Coefficients.columns(Coefficients.adjoint(others), active);
      Strided mix = Coefficients.orthonormal(progress.method(), parts.slice(1, 0, moves));
      others.slice(1, 0, moves).copyFrom(Coefficients.product(others, mix));
    }
    block.combine(weights.slice(1, 0, (long) width + moves));
    measure();
    return width + moves;
  }

  private void measure() {
    List<Strided> pairs = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      Strided weighted = block.weighted.row(i);
      Vectors.addScaled(residuals.row(i), block.images.row(i), -values[i], weighted);
      pairs.addAll(List.of(residuals.row(i), residuals.row(i), weighted, weighted));
    }
    double[] squares = space.realDots(pairs.toArray(Strided[]::new));
    for (int i = 0; i < width; i++) {
      norms[i] = Math.sqrt(progress.finite(squares[2 * i]));
      allowed[i] =
          Spectrum.allowed(values[i], progress.tolerance(), operatorNorm, space)
              * Math.sqrt(squares[2 * i + 1]);
    }
  }

  private boolean isWithin(double share) {
    return IntStream.range(0, count).allMatch(i -> norms[i] <= share * allowed[i]);
  }

  private double largestResidual() {
    return gain.restored(Arrays.stream(norms, 0, count).max().orElseThrow()) * vectorScale();
  }

  /** Returns the factor that makes the vectors orthonormal under the b that was given. */
  private double vectorScale() {
    return Math.pow(2, -massGain.exponent() / 2.0);
  }

  private Spectrum result() {
    int[] order = Spectrum.End.SMALLEST.order(Arrays.copyOf(values, count));
    Strided vectors = space.allocate(count);
    double[] restored = new double[count];
    for (int i = 0; i < count; i++) {
      Vectors.scale(vectors.select(0, i), vectorScale(), block.vectors.row(order[i]));
      restored[i] = Math.scalb(values[order[i]], gain.exponent() - massGain.exponent());
    }
    return new Spectrum(
        Coefficients.of(restored), List.of(vectors), largestResidual(), isWithin(1));
  }
}
