package dev.tartan.internal.sort;

import dev.tartan.Statistics.Histogram;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.Bins;
import dev.tartan.array.internal.index.Put;
import dev.tartan.comm.Communicator;
import dev.tartan.internal.DenseTensor;
import dev.tartan.internal.RankWorld;
import dev.tartan.internal.create.Factory;
import dev.tartan.internal.index.Operands;
import dev.tartan.internal.index.Scattering;
import dev.tartan.internal.shape.Reshape;
import dev.tartan.internal.shape.Slicing;
import dev.tartan.internal.shape.Splits;
import dev.tartan.internal.shape.Stretching;
import dev.tartan.internal.shape.Temporaries;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts elements, or sums their weights, by bin. */
public final class Tallies {
  /** Up to this many bins every rank keeps them all; more are split, and elements go to them. */
  private static final long REPLICATED_BINS = 1 << 20;

  private Tallies() {}

  public static Tensor evenEdges(Tensor tensor, int bins, double low, double high) {
    if (bins < 1 || !(low <= high && Double.isFinite(high - low))) {
      throw new IllegalArgumentException(
          "cannot make %d bins from %s to %s; give a finite range and at least one bin"
              .formatted(bins, low, high));
    }
    double margin = low == high ? 0.5 : 0;
    Tensor edges = tensor.world().replicated().linspace(low - margin, high + margin, bins + 1L);
    return tensor.dtype() == DType.FLOAT32 ? edges.astype(DType.FLOAT32) : edges;
  }

  public static Histogram histogram(Tensor tensor, Tensor edges, @Nullable Tensor weights) {
    DenseTensor values = beside(weights, tensor, "histogram");
    Operands.requireReal(values, "histogram");
    double[] cuts = edges.toDoubleArray();
    if (cuts.length < 2 || !IntStream.range(1, cuts.length).allMatch(i -> cuts[i - 1] <= cuts[i])) {
      throw new IllegalArgumentException(
          "a histogram needs at least two edges, in ascending order");
    }
    DenseTensor counts =
        Temporaries.freed(
            () -> {
              Strided bins = Temporaries.shard(values, () -> Bins.of(values.shard(), cuts));
              // One more bin takes what lies outside.
              DenseTensor all = tally(values.withShard(bins), weights, cuts.length);
              return Slicing.along(all, 0, 0, cuts.length - 1);
            });
    return new Histogram(counts, edges);
  }

  public static DenseTensor bincount(Tensor tensor, @Nullable Tensor weights, long minLength) {
    DenseTensor bins = beside(weights, tensor, "bincount");
    if (bins.ndim() != 1 || (!bins.dtype().isInteger() && bins.dtype() != DType.BOOL)) {
      throw new IllegalArgumentException(
          "bincount takes a vector of integers, not "
              + bins.dtype()
              + " "
              + Axes.format(bins.shape()));
    }
    long[] bounds = Operands.bounds(bins);
    if (Math.min(bounds[0], minLength) < 0) {
      throw new IllegalArgumentException(
          "bincount takes no negative number: " + Math.min(bounds[0], minLength));
    }
    long length = Math.max(minLength, Math.incrementExact(bounds[1]));
    return Temporaries.freed(() -> tally((DenseTensor) bins.astype(DType.INT64), weights, length));
  }

  private static DenseTensor beside(@Nullable Tensor weights, Tensor tensor, String operation) {
    return Operands.dense(operation, tensor, weights == null ? tensor : weights).getFirst();
  }

  private static DenseTensor tally(DenseTensor bins, @Nullable Tensor weights, long length) {
    RankWorld world = bins.world();
    DenseTensor amounts = amounts(bins, weights).redistribute(bins.distribution());
    Strided zero = Strided.scalar(amounts.dtype(), 0L);
    if (length > REPLICATED_BINS && !Splits.isLocal(bins)) {
      DenseTensor zeros = Factory.split(world, 0).filled(zero, length);
      return Scattering.rows(zeros, Reshape.flat(bins), Reshape.flat(amounts), Monoid.SUM);
    }
    DenseTensor sums = Factory.replicated(world).filled(zero, length);
    Communicator comm = world.comm();
    boolean counts =
        Splits.isLocal(bins) || Distributions.isPrimary(bins.distribution(), world.rank());
    Strided shard =
        Temporaries.shard(
            bins,
            () -> {
              if (counts) {
                Put.rows(
                    sums.shard(),
                    bins.shard(),
                    amounts.shard().reshape(bins.shard().size()),
                    Monoid.SUM);
              }
              return sums.shard();
            });
    if (!Splits.isLocal(bins)) {
      comm.reduction(shard, Monoid.SUM).inPlace().toAll();
    }
    return sums;
  }

  private static DenseTensor amounts(DenseTensor bins, @Nullable Tensor weights) {
    if (weights == null) {
      return Stretching.dense(
          DenseTensor.replicated(bins.world(), Strided.scalar(DType.INT64, 1L)), bins.shape());
    }
    Operands.requireReal(weights, "a weighted count");
    if (!Arrays.equals(weights.shape(), bins.shape())) {
      throw new IllegalArgumentException(
          "weights of shape %s do not fit shape %s"
              .formatted(Axes.format(weights.shape()), Axes.format(bins.shape())));
    }
    return Operands.dense("a weighted count", bins, weights.astype(DType.FLOAT64)).getLast();
  }
}
