package dev.tartan.internal.exec.sparse;

import static dev.tartan.array.DType.INT64;

import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.index.Masks;
import dev.tartan.array.internal.index.Take;
import dev.tartan.array.internal.sparse.Indices;
import dev.tartan.array.internal.sparse.Tuples;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.shape.Splits;
import java.util.function.Function;

/** Lists where a sparse tensor is not zero, from its entries alone. */
public final class StoredPositions {
  private StoredPositions() {}

  public static boolean canList(SparseShard tensor) {
    return tensor.ndim() > 0 && tensor.fill().isZero();
  }

  /** Returns one coordinate of each entry of a tensor in row-major order, but for stored zeros. */
  public static DenseShard list(SparseShard ordered, Function<Tuples, Indices> coordinate) {
    return Splits.join(ordered.world(), own(ordered, coordinate), 0);
  }

  /** The same for this rank's entries alone. Not collective. */
  public static Strided own(SparseShard tensor, Function<Tuples, Indices> coordinate) {
    Strided all = coordinate.apply(tensor.globalTuples()).array();
    return Take.slices(all, 0, Masks.positions(tensor.block().values(), 0)).as(INT64);
  }
}
