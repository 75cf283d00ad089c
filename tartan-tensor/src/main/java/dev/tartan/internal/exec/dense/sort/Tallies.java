package dev.tartan.internal.exec.dense.sort;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.index.Bins;
import dev.tartan.array.internal.index.Put;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.index.Positions;
import dev.tartan.internal.exec.dense.index.Scattering;
import dev.tartan.internal.exec.dense.shape.Reshape;
import dev.tartan.internal.exec.dense.shape.Slicing;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;

/** Counts elements, or sums their weights, by bin. */
public final class Tallies {
  /** Up to this many bins every rank keeps them all; more are split, and elements go to them. */
  private static final long REPLICATED_BINS = 1 << 20;

  private Tallies() {}

  /** Sums the amounts, which have the values' shape, between ascending edges. */
  public static DenseShard histogram(DenseShard values, double[] edges, DenseShard amounts) {
    // One more bin takes what lies outside.
    DenseShard all = tally(values.withArray(Bins.of(values.array(), edges)), amounts, edges.length);
    return Slicing.along(all, 0, 0, edges.length - 1);
  }

  /** Sums the amounts by the number beside each. */
  public static DenseShard bincount(DenseShard bins, DenseShard amounts, long minLength) {
    long[] bounds = Positions.bounds(bins);
    if (Math.min(bounds[0], minLength) < 0) {
      throw new IllegalArgumentException(
          "bincount takes no negative number: " + Math.min(bounds[0], minLength));
    }
    return tally(
        DenseShard.of(bins.astype(DType.INT64)),
        amounts,
        Math.max(minLength, Math.incrementExact(bounds[1])));
  }

  private static DenseShard tally(DenseShard bins, DenseShard given, long length) {
    RankWorld world = bins.world();
    DenseShard amounts = given.movedTo(bins.distribution());
    Scalar zero = Scalar.zero(amounts.dtype());
    if (length > REPLICATED_BINS && !Splits.isLocal(bins)) {
      DenseShard zeros =
          DenseShard.filled(world, Distribution.split(world.size(), 0, length), zero);
      world.expectThroughout(zeros.weight());
      return Scattering.rows(zeros, Reshape.flat(bins), Reshape.flat(amounts), Monoid.SUM);
    }
    DenseShard sums = DenseShard.filled(world, Distribution.replicated(world.size(), length), zero);
    boolean counts =
        Splits.isLocal(bins) || Distributions.isPrimary(bins.distribution(), world.rank());
    if (counts) {
      Put.rows(
          sums.array(), bins.array(), amounts.array().reshape(bins.array().size()), Monoid.SUM);
    }
    if (!Splits.isLocal(bins)) {
      world.meet().reduction(sums.array(), Monoid.SUM).inPlace().toAll();
    }
    return sums;
  }
}
