package dev.tartan.internal.composite;

import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT64;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.exec.Export;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.sort.Tallies;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.TensorType;
import dev.tartan.internal.op.Value;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts elements, or sums their weights, by bin. */
public final class Counts {
  private Counts() {}

  public static Value evenEdges(Value x, int bins, double low, double high) {
    if (bins < 1 || !(low <= high && Double.isFinite(low) && Double.isFinite(high))) {
      throw new IllegalArgumentException(
          "cannot make %d bins from %s to %s; give a finite range and at least one bin"
              .formatted(bins, low, high));
    }
    double margin = low == high ? 0.5 : 0;
    Value edges =
        Ranges.linspace(
            Factory.replicated(x.world()), low - margin, high + margin, bins + 1L, true);
    return x.dtype() == FLOAT32 ? edges.astype(FLOAT32) : edges;
  }

  /** Returns the edges of equal bins from the least element to the greatest. */
  public static Value spanningEdges(Value x, int bins) {
    Require.real(x, "histogram");
    if (x.size() == 0 || bins < 1) {
      return evenEdges(x, bins, 0, 1);
    }
    TensorType type = TensorType.dense(x.dtype() == FLOAT32 ? FLOAT32 : FLOAT64, bins + 1L);
    return Opaque.one(
        "edges",
        List.of(bins),
        type,
        in ->
            evenEdges(
                in.getFirst(),
                bins,
                Aggregates.min(in.getFirst(), false).toDouble(),
                Aggregates.max(in.getFirst(), false).toDouble()),
        x);
  }

  public static Value histogram(Value x, Value edges, @Nullable Value weights) {
    List<Value> all = Require.allDense("histogram", x, weights == null ? x : weights, edges);
    Require.real(x, "histogram");
    TensorType type =
        TensorType.dense(weights == null ? INT64 : FLOAT64, Math.max(0, edges.size() - 1));
    return Opaque.one(
        "histogram",
        List.of(),
        type,
        in ->
            Tallies.histogram(
                DenseShard.of(in.get(0)), ascending(in.get(2)), DenseShard.of(in.get(1))),
        all.getFirst(),
        amounts(all, weights != null),
        all.getLast());
  }

  private static double[] ascending(Value edges) {
    double[] cuts = Export.toDoubles(edges);
    if (cuts.length < 2 || !IntStream.range(1, cuts.length).allMatch(i -> cuts[i - 1] <= cuts[i])) {
      throw new IllegalArgumentException(
          "a histogram needs at least two edges, in ascending order");
    }
    return cuts;
  }

  public static Value bincount(Value x, @Nullable Value weights, long minLength) {
    List<Value> both = Require.allDense("bincount", x, weights == null ? x : weights);
    if (x.ndim() != 1 || !IntegerLimits.isIntegral(x.dtype())) {
      throw new IllegalArgumentException(
          "bincount takes a vector of integers, not " + x.dtype() + " " + Axes.format(x.shape()));
    }
    return Opaque.one(
        "bincount",
        List.of(minLength),
        null,
        in ->
            Tallies.bincount(DenseShard.of(in.getFirst()), DenseShard.of(in.getLast()), minLength),
        both.getFirst(),
        amounts(both, weights != null));
  }

  /** The operands start with the elements and, if they are weighted, their weights. */
  private static Value amounts(List<Value> operands, boolean weighted) {
    Value x = operands.getFirst();
    if (!weighted) {
      return Factory.replicated(x.world()).filled(Scalar.of(INT64, 1)).broadcastTo(x.shape());
    }
    Value weights = operands.get(1);
    Require.real(weights, "a weighted count");
    if (!Arrays.equals(weights.shape(), x.shape())) {
      throw new IllegalArgumentException(
          "weights of shape %s do not fit shape %s"
              .formatted(Axes.format(weights.shape()), Axes.format(x.shape())));
    }
    return weights.astype(FLOAT64);
  }
}
