package dev.tartan.internal.move;

import dev.tartan.Halo;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.HaloPlan;

/** The one implementation of {@link Halo}. */
public record PaddedShard(HaloPlan plan, int rank, Strided padded) implements Halo {
  @Override
  public Strided interior() {
    Strided interior = padded;
    for (int axis = 0; axis < padded.ndim(); axis++) {
      interior = interior.slice(axis, before(axis), padded.extent(axis) - after(axis));
    }
    return interior;
  }

  @Override
  public long before(int axis) {
    return plan.before(rank, Axes.normalize(axis, padded.ndim()));
  }

  @Override
  public long after(int axis) {
    return plan.after(rank, Axes.normalize(axis, padded.ndim()));
  }

  @Override
  public Distribution distribution() {
    return plan.distribution();
  }

  @Override
  public String toString() {
    return "Halo(" + padded.dtype() + ", " + Axes.format(padded.shape()) + ")";
  }
}
