package dev.tartan.internal;

import static java.util.Objects.requireNonNull;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.internal.composite.Fills;
import dev.tartan.internal.composite.Structure;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.op.Convert;
import dev.tartan.internal.op.Require;
import dev.tartan.internal.op.Storage;
import dev.tartan.internal.op.Value;
import dev.tartan.layout.Distribution;
import java.util.List;

/** The one implementation of {@link Tensor}. It only stands for a value. */
public final class TensorHandle implements Tensor {
  private final Value value;

  private TensorHandle(Value value) {
    this.value = value;
  }

  public static Tensor tensor(Value value) {
    return new TensorHandle(value);
  }

  /** Returns the result of an operation on {@code operand}: that itself, if nothing changed. */
  @SuppressWarnings("ReferenceEquality")
  public static Tensor tensor(Tensor operand, Value result) {
    return value(operand) == result ? operand : new TensorHandle(result);
  }

  public static List<Tensor> tensors(List<Value> values) {
    return values.stream().map(TensorHandle::tensor).toList();
  }

  public static Value value(Tensor tensor) {
    return ((TensorHandle) requireNonNull(tensor, "an operand is null")).value;
  }

  public static List<Value> valuesOf(List<? extends Tensor> tensors) {
    Value[] values = new Value[tensors.size()];
    int next = 0;
    for (Tensor tensor : tensors) {
      values[next++] = value(tensor);
    }
    return List.of(values);
  }

  @Override
  public World world() {
    return WorldHandle.of(value.world());
  }

  @Override
  public DType dtype() {
    return value.dtype();
  }

  @Override
  public Distribution distribution() {
    return value.distribution();
  }

  @Override
  public NdArray local() {
    if (value.isSparse()) {
      throw new IllegalArgumentException(
          "a sparse tensor has no dense shard; call toDense() on it first, or read its entries with"
              + " Sparse.localCoordinates and Sparse.localValues");
    }
    return DenseShard.of(Require.dense(value, "local").computed("local")).array().asReadOnly();
  }

  @Override
  public Tensor redistribute(Distribution distribution) {
    return tensor(this, value.redistribute(distribution));
  }

  @Override
  public boolean isSparse() {
    return value.isSparse();
  }

  @Override
  public Tensor toSparse() {
    return isSparse() ? this : tensor(new Convert(Storage.SPARSE, Scalar.zero(dtype())).on(value));
  }

  @Override
  public Tensor toDense() {
    return tensor(this, value.toDense());
  }

  @Override
  public double fill() {
    Scalar known = value.fill();
    return Fills.toDouble(known != null ? known : Shard.of(value, "fill").fill());
  }

  @Override
  public Tensor withFill(double fill) {
    return tensor(Structure.withFill(value, dtype -> Fills.of(dtype, fill)));
  }

  @Override
  public Tensor withFill(long fill) {
    return tensor(Structure.withFill(value, dtype -> Fills.of(dtype, fill)));
  }

  @Override
  public String toString() {
    return value.toString();
  }
}
