package dev.tartan.internal.op;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.sparse.Scalar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of a tensor without its elements or their places.
 *
 * @param fill the value of what is not stored; null where that depends on elements
 */
public record TensorType(DType dtype, List<Long> extents, Storage storage, @Nullable Scalar fill) {
  public static TensorType dense(DType dtype, long... shape) {
    return new TensorType(dtype, Lists.of(shape), Storage.DENSE, Scalar.zero(dtype));
  }

  public static TensorType sparse(DType dtype, @Nullable Scalar fill, long... shape) {
    return new TensorType(dtype, Lists.of(shape), Storage.SPARSE, fill);
  }

  public long[] shape() {
    return Lists.longs(extents);
  }

  public int ndim() {
    return extents.size();
  }

  public boolean isSparse() {
    return storage == Storage.SPARSE;
  }

  public TensorType withShape(long... shape) {
    return new TensorType(dtype, Lists.of(shape), storage, fill);
  }

  public TensorType withExtent(int axis, long extent) {
    long[] shape = shape();
    shape[axis] = extent;
    return withShape(shape);
  }

  @Override
  public String toString() {
    return (isSparse() ? "sparse " : storage == Storage.TILED ? "tiled " : "")
        + dtype.numpyName()
        + Axes.format(shape());
  }
}
