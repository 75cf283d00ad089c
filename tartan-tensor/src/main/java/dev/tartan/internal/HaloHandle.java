package dev.tartan.internal;

import dev.tartan.Halo;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.internal.exec.dense.PaddedShard;
import dev.tartan.layout.Distribution;

/** The one implementation of {@link Halo}. */
public record HaloHandle(PaddedShard shard) implements Halo {
  @Override
  public NdArray padded() {
    return shard.padded();
  }

  @Override
  public NdArray interior() {
    return shard.interior();
  }

  @Override
  public long before(int axis) {
    return shard.before(axis);
  }

  @Override
  public long after(int axis) {
    return shard.after(axis);
  }

  @Override
  public Distribution distribution() {
    return shard.plan().distribution();
  }

  @Override
  public String toString() {
    return "Halo(" + padded().dtype() + ", " + Axes.format(padded().shape()) + ")";
  }
}
