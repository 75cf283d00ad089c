package dev.tartan.internal;

import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;

/** A memory scope that knows which arrays make up a tensor. */
public record TensorScope(MemoryScope memory) implements Scope {

  public static TensorScope open() {
    return new TensorScope(MemoryScope.openForUser());
  }

  @Override
  public Tensor keep(Tensor tensor) {
    switch (tensor) {
      case DenseTensor dense -> memory.keep(dense.shard());
      case SparseTensor sparse -> sparse.keepIn(memory);
    }
    return tensor;
  }

  @Override
  public NdArray keep(NdArray array) {
    return memory.keep(Strided.of(array));
  }

  @Override
  public void close() {
    memory.close();
  }
}
