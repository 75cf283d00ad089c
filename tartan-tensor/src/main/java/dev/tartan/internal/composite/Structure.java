package dev.tartan.internal.composite;

import static dev.tartan.array.DType.BOOL;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT64;

import dev.tartan.array.DType;
import dev.tartan.array.Duplicates;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.elementwise.Ufunc;
import dev.tartan.array.internal.elementwise.UserFunctions;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.array.internal.sparse.Values;
import dev.tartan.internal.exec.common.RankWorld;
import dev.tartan.internal.exec.sparse.SparseBalance;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.internal.exec.sparse.UserEntries;
import dev.tartan.internal.op.Convert;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Ranks;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Storage;
import dev.tartan.internal.op.TensorType;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Operations on which entries a sparse tensor stores, and where. */
public final class Structure {
  private Structure() {}

  public static Value fromCoordinates(
      Ranks world, UserEntries entries, Duplicates rule, @Nullable Distribution target) {
    return Factory.automatic(world)
        .imported("fromCoordinates", () -> entries.build((RankWorld) world, rule, target));
  }

  public static Value zeros(Ranks world, DType dtype, long[] shape) {
    Supplier<Value> making =
        () -> {
          NdArray[] none = new NdArray[shape.length];
          Arrays.fill(none, NdArray.zeros(INT64, 0));
          return new UserEntries(shape, none, NdArray.zeros(dtype, 0))
              .build((RankWorld) world, Duplicates.SUM, null);
        };
    TensorType type = TensorType.sparse(dtype, Scalar.zero(dtype), shape);
    return new Opaque(
            "zeros",
            List.of(type),
            List.of(type),
            Opaque.Reach.COLLECTIVE,
            _ -> List.of(making.get()))
        .on(world, List.of())
        .getFirst();
  }

  public static Value withFill(Value x, Function<DType, Scalar> fill) {
    if (!x.isSparse()) {
      throw new IllegalArgumentException(
          "withFill needs a sparse tensor, as a dense one stores every entry; call toSparse() first");
    }
    return new Convert(Storage.SPARSE, fill.apply(x.dtype())).on(x);
  }

  public static Value pattern(Value x) {
    TensorType type = TensorType.sparse(BOOL, Scalar.zero(BOOL), x.shape());
    return of(
        "pattern",
        List.of(),
        type,
        Opaque.Reach.LOCAL,
        x,
        shard ->
            shard.withValues(
                Scalar.of(BOOL, 1).toArray(shard.block().entries()), Scalar.zero(BOOL)));
  }

  public static Value mapStored(Value x, DoubleUnaryOperator function) {
    UserFunctions.requireTakes(FLOAT64, Require.sparse(x, "mapStored").dtype());
    Scalar fill = x.fill();
    TensorType type =
        TensorType.sparse(FLOAT64, fill == null ? null : fill.astype(FLOAT64), x.shape());
    return of(
        "mapStored",
        List.of(function),
        type,
        Opaque.Reach.COLLECTIVE,
        x,
        shard ->
            shard.withValues(
                shard
                    .world()
                    .fallible(
                        () -> Ufunc.evaluate(UserFunctions.map(function, shard.block().values()))),
                shard.fill().astype(FLOAT64)));
  }

  public static Value prune(Value x) {
    return of(
        "prune",
        List.of(),
        x.type(),
        Opaque.Reach.COLLECTIVE,
        x,
        shard ->
            SparseShard.compute(
                shard.world(),
                shard.distribution(),
                shard.fill(),
                () ->
                    shard
                        .block()
                        .take(Values.positionsUnequal(shard.block().values(), shard.fill()))));
  }

  /** Evens out the entries along an axis, or along the first that allows it if that is null. */
  public static Value rebalance(Value x, @Nullable Integer axis) {
    Require.sparse(x, "rebalance");
    List<Integer> axes = axis == null ? List.of() : List.of(Axes.normalize(axis, x.ndim()));
    return of(
        "rebalance",
        axes,
        x.type(),
        Opaque.Reach.COLLECTIVE,
        x,
        shard ->
            shard.movedTo(
                axes.isEmpty()
                    ? SparseBalance.best(shard)
                    : SparseBalance.along(shard, axes.getFirst())));
  }

  /** Returns the tensor so cut that the ranks' entries, end to end, are in row-major order. */
  public static Value inRowMajorOrder(Value x) {
    return of(
        "inRowMajorOrder",
        List.of(),
        x.type(),
        Opaque.Reach.COLLECTIVE,
        x,
        SparseBalance::inRowMajorOrder);
  }

  private static Value of(
      String name,
      List<?> settings,
      TensorType type,
      Opaque.Reach reach,
      Value x,
      UnaryOperator<SparseShard> rule) {
    return new Opaque(
            name,
            settings,
            List.of(type),
            reach,
            in -> List.of(rule.apply((SparseShard) in.getFirst())))
        .on(Require.sparse(x, name));
  }
}
