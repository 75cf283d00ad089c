package dev.tartan.internal;

import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.common.Shard;
import dev.tartan.internal.op.Interpreters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one implementation of {@link Scope}.
 *
 * @param memory null while a function is recorded, as the recording then decides what lives
 */
public record ScopeHandle(@Nullable MemoryScope memory) implements Scope {
  static Scope open() {
    return new ScopeHandle(Interpreters.recording() == null ? MemoryScope.openForUser() : null);
  }

  /** Returns the arrays of a tensor; none while a function is recorded. */
  public static List<Strided> arrays(Tensor tensor) {
    return Interpreters.recording() == null && TensorHandle.value(tensor) instanceof Shard shard
        ? shard.arrays()
        : List.of();
  }

  @Override
  public Tensor keep(Tensor tensor) {
    arrays(tensor).forEach(this::keep);
    return tensor;
  }

  @Override
  public NdArray keep(NdArray array) {
    return memory == null ? array : memory.keep(Strided.of(array));
  }

  @Override
  public void close() {
    if (memory != null) {
      memory.close();
    }
  }
}
