package dev.tartan.internal.exec.dense.sort;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.elementwise.Op;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.index.AlongAxis;
import dev.tartan.internal.exec.dense.shape.Reshape;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.internal.op.Lists;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.TensorType;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.internal.Distributions;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Medians and quantiles: sorts each lane, and fetches the two neighbours of each quantile. */
public final class Quantiles {
  private final Value tensor;
  private final boolean skipsNan;
  private final int[] axes;
  private final long[] resultShape;

  private interface Interpolation {
    double between(double below, double above, double fraction);
  }

  public Quantiles(Value tensor, boolean skipsNan, boolean keepDims, int[] axes) {
    this.tensor = Require.dense(tensor, "a median or quantile");
    Require.real(tensor, "a median or quantile");
    this.skipsNan = skipsNan;
    int ndim = tensor.ndim();
    this.axes = axes.length == 0 ? IntStream.range(0, ndim).toArray() : Axes.distinct(axes, ndim);
    Arrays.sort(this.axes);
    this.resultShape =
        IntStream.range(0, ndim)
            .filter(axis -> keepDims || !isReduced(axis))
            .mapToLong(axis -> isReduced(axis) ? 1 : tensor.extent(axis))
            .toArray();
  }

  private boolean isReduced(int axis) {
    return Arrays.binarySearch(axes, axis) >= 0;
  }

  public Value median() {
    return single(
        "median", 0.5, (below, above, fraction) -> fraction == 0 ? below : midpoint(below, above));
  }

  public Value at(double q) {
    return single("quantile", q, Quantiles::linear);
  }

  public Value at(double[] q) {
    long[] shape = LongStream.concat(LongStream.of(q.length), Arrays.stream(resultShape)).toArray();
    return table(
        "quantile",
        q.clone(),
        Quantiles::linear,
        TensorType.dense(DType.FLOAT64, shape),
        Value::transpose);
  }

  private Value single(String name, double q, Interpolation interpolation) {
    DType dtype = tensor.dtype() == DType.FLOAT32 ? DType.FLOAT32 : DType.FLOAT64;
    return table(
        name,
        new double[] {q},
        interpolation,
        TensorType.dense(dtype, resultShape),
        table -> table.astype(dtype));
  }

  private Value table(
      String name,
      double[] q,
      Interpolation interpolation,
      TensorType result,
      UnaryOperator<Value> finish) {
    if (!Arrays.stream(q).allMatch(each -> each >= 0 && each <= 1)) {
      throw new IllegalArgumentException("quantiles lie from 0 to 1, unlike " + Arrays.toString(q));
    }
    return Opaque.one(
        name,
        List.of(Arrays.stream(q).boxed().toList(), skipsNan, Lists.of(axes), result),
        result,
        in ->
            finish
                .apply(table(lanes(DenseShard.of(in.getFirst())), q, interpolation))
                .reshape(result.shape()),
        tensor);
  }

  private static double midpoint(double below, double above) {
    double sum = below + above;
    return Double.isFinite(sum) ? sum / 2 : below / 2 + above / 2;
  }

  /** Works from the nearer end, as NumPy does, which keeps the result monotonic in q. */
  private static double linear(double below, double above, double fraction) {
    if (fraction == 0) {
      return below;
    }
    double gap = above - below;
    if (!Double.isFinite(gap)) {
      // An end is infinite, or the ends have opposite signs, so that this sum cannot overflow.
      return below * (1 - fraction) + above * fraction;
    }
    return fraction < 0.5 ? below + gap * fraction : above - gap * (1 - fraction);
  }

  /** Returns a FLOAT64 row of quantiles for each lane. */
  private DenseShard table(DenseShard lanes, double[] q, Interpolation interpolation) {
    RankWorld world = lanes.world();
    Distribution rows = Distributions.dropAxes(lanes.distribution(), 1);
    Strided counts = usable(lanes, rows);
    Distribution pairs = Distributions.insertAxis(rows, 1, 2L * q.length);
    Strided neighbours = neighbours(lanes, pairs, counts, q);
    Distribution table = Distributions.insertAxis(rows, 1, q.length);
    Strided results = world.newShard(DType.FLOAT64, table);
    for (long lane = 0; lane < counts.size(); lane++) {
      long count = counts.getLong(lane);
      for (int i = 0; i < q.length; i++) {
        double position = (double) (count - 1) * q[i];
        double value =
            count == 0
                ? Double.NaN
                : interpolation.between(
                    neighbours.getDouble(lane, 2L * i),
                    neighbours.getDouble(lane, 2L * i + 1),
                    position - Math.floor(position));
        results.setDouble(value, lane, i);
      }
    }
    return new DenseShard(world, table, results);
  }

  /** Returns a matrix with a row for each lane, whole on its rank if there are enough to share. */
  private DenseShard lanes(DenseShard x) {
    int[] order = Axes.moving(tensor.ndim(), tensor.ndim() - axes.length, axes);
    long length = Axes.size(Arrays.stream(axes).mapToLong(tensor::extent).toArray());
    long count = Axes.size(resultShape);
    DenseShard matrix = Reshape.of(x.transposed(order), count, length);
    return matrix.isReplicated() ? matrix : Splits.along(matrix, count >= x.world().size() ? 0 : 1);
  }

  /** Returns how many elements of each of this rank's lanes count; none if the result is NaN. */
  private Strided usable(DenseShard lanes, Distribution rows) {
    long length = lanes.extent(1);
    DenseShard nans = DenseShard.of(lanes.map(Op.ISNAN).sum(1)).movedTo(rows);
    return Sequences.map(nans.array(), count -> skipsNan || count == 0 ? length - count : 0);
  }

  /** Returns, for each of this rank's lanes, the sorted elements on both sides of each quantile. */
  private static Strided neighbours(
      DenseShard lanes, Distribution pairs, Strided counts, double[] q) {
    Strided positions = lanes.world().newShard(DType.INT64, pairs);
    if (lanes.extent(1) == 0) {
      // No lane has any, so they are never read.
      return positions;
    }
    for (long lane = 0; lane < counts.size(); lane++) {
      long last = Math.max(0, counts.getLong(lane) - 1);
      for (int i = 0; i < q.length; i++) {
        long below = (long) ((double) last * q[i]);
        positions.setLong(below, lane, 2L * i);
        positions.setLong(Math.min(last, below + 1), lane, 2L * i + 1);
      }
    }
    DenseShard sorted = Sorter.values(false).along(lanes, 1);
    return AlongAxis.take(sorted, new DenseShard(lanes.world(), pairs, positions), 1)
        .movedTo(pairs)
        .array();
  }
}
