package dev.tartan.internal.composite;

import static dev.tartan.array.DType.INT64;

import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.index.Sequences;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.index.Positions;
import dev.tartan.internal.exec.dense.shape.Splits;
import dev.tartan.internal.exec.dense.sort.Extremes;
import dev.tartan.internal.exec.dense.sort.Search;
import dev.tartan.internal.exec.dense.sort.Sorter;
import dev.tartan.internal.exec.sparse.SparseBalance;
import dev.tartan.internal.exec.sparse.SparseShard;
import dev.tartan.internal.exec.sparse.StoredPositions;
import dev.tartan.internal.op.Opaque;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.TensorType;
import dev.tartan.internal.op.Value;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Sorting and searching, as primitives. */
public final class Searches {
  private Searches() {}

  /** Returns the sorted values of each lane, or their positions. */
  public static Value sort(Value x, int axis, boolean descending, boolean positions) {
    String name = positions ? "argsort" : "sort";
    int along = Axes.normalize(axis, Require.dense(x, name).ndim());
    Sorter sorter = positions ? Sorter.positions(descending) : Sorter.values(descending);
    TensorType type = TensorType.dense(positions ? INT64 : x.dtype(), x.shape());
    return Opaque.one(
        name,
        List.of(along, descending),
        type,
        in -> sorter.along(DenseShard.of(in.getFirst()), along),
        x);
  }

  /** Returns the most extreme elements of each lane, and their positions. */
  public static List<Value> topK(Value x, long k, int axis, boolean largest) {
    int along = Axes.normalize(axis, Require.dense(x, "topK").ndim());
    Require.real(x, "topK");
    if (k < 0 || k > x.extent(along)) {
      throw new IllegalArgumentException(
          "cannot take the top %d of axis %d of size %d".formatted(k, along, x.extent(along)));
    }
    TensorType values = x.type().withExtent(along, k);
    return Opaque.many(
        "topK",
        List.of(along, k, largest),
        List.of(values, TensorType.dense(INT64, values.shape())),
        in -> Extremes.of(DenseShard.of(in.getFirst()), k, along, largest),
        x);
  }

  /** Runs one of the ways to find distinct values. */
  public static List<Value> distinct(
      String name, Value x, Function<DenseShard, List<DenseShard>> way) {
    return Opaque.many(
        name,
        List.of(),
        null,
        in -> way.apply(DenseShard.of(in.getFirst())),
        Require.dense(x, name));
  }

  public static Value places(Value sorted, Value values, boolean right) {
    List<Value> both = Require.allDense("searchsorted", sorted, values);
    both.forEach(operand -> Require.real(operand, "searchsorted"));
    if (sorted.ndim() != 1) {
      throw new IllegalArgumentException(
          "searchsorted searches a vector, not shape " + Axes.format(sorted.shape()));
    }
    return Opaque.one(
        "searchsorted",
        List.of(right),
        TensorType.dense(INT64, values.shape()),
        in -> Search.places(DenseShard.of(in.getFirst()), DenseShard.of(in.getLast()), right),
        both.getFirst(),
        both.getLast());
  }

  /** Returns the row-major positions of the elements that are not zero. */
  public static Value flatNonzero(Value x, String name) {
    return Opaque.one(name, List.of(), null, in -> flat(in.getFirst(), false), x);
  }

  /** The same for a mask in an index. Those of a replicated one are found without a message. */
  static Value selectedBy(Value mask) {
    return Opaque.one("a mask as an index", List.of(), null, in -> flat(in.getFirst(), true), mask);
  }

  private static DenseShard flat(Value x, boolean mayReplicate) {
    if (x instanceof SparseShard sparse && StoredPositions.canList(sparse)) {
      // Refuses a tensor whose positions pass 2^63.
      long _ = sparse.size();
      return mayReplicate && sparse.isReplicated()
          ? DenseShard.replicated(sparse.world(), StoredPositions.own(sparse, Tuples::linear))
          : StoredPositions.list(SparseBalance.inRowMajorOrder(sparse), Tuples::linear);
    }
    return Positions.ofNonzeros(DenseShard.of(x.toDense()));
  }

  /** Returns their indices along each axis. */
  public static List<Value> nonzero(Value x) {
    if (x.ndim() == 0) {
      throw new IllegalArgumentException("nonzero needs a tensor with at least one axis");
    }
    return Opaque.many("nonzero", List.of(), null, in -> byAxis(in.getFirst()), x);
  }

  private static List<DenseShard> byAxis(Value x) {
    IntStream axes = IntStream.range(0, x.ndim());
    if (x instanceof SparseShard sparse && StoredPositions.canList(sparse)) {
      SparseShard ordered = SparseBalance.inRowMajorOrder(sparse);
      return axes.mapToObj(axis -> StoredPositions.list(ordered, tuples -> tuples.axis(axis)))
          .toList();
    }
    DenseShard flat = flat(x, false);
    return x.ndim() == 1
        ? List.of(flat)
        : axes.mapToObj(
                axis -> {
                  long inner = Splits.inner(x.shape(), axis);
                  long extent = x.extent(axis);
                  return flat.withArray(Sequences.map(flat.array(), at -> at / inner % extent));
                })
            .toList();
  }
}
