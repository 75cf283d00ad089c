package dev.tartan.internal.composite;

import dev.tartan.array.Monoid;
import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Slice;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.exec.dense.DenseShard;
import dev.tartan.internal.exec.dense.shape.Slicing;
import dev.tartan.internal.op.Interpreters;
import dev.tartan.internal.op.Update;
import dev.tartan.internal.op.Value;
import dev.tartan.internal.op.Watched;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a variable. Each snapshot holds the memory on its own account, so a writer can
 * tell whether it is alone. A rank decides that after all data has moved, and so by itself.
 */
@SuppressWarnings("ReferenceEquality") // An update in place returns its very target.
public final class Cell {
  /** Orders the writers, which may communicate while they hold it. */
  private final Object writing = new Object();

  /** Keeps snapshots from a write in place, and guards {@code contents}. */
  private final Object reading = new Object();

  private @Nullable DenseShard contents;

  /** Whether the cell allocated the contents: other memory may be mapped, or a broadcast view. */
  private boolean allocated;

  public Cell(Value initial) {
    contents = shared(initial);
  }

  public Value snapshot() {
    if (Interpreters.defers()) {
      throw new IllegalStateException(
          "a compiled function would keep one snapshot for ever; pass the snapshot as an input");
    }
    synchronized (reading) {
      DenseShard current = current();
      return current.withArray(current.array().share());
    }
  }

  public void assign(Value value) {
    synchronized (writing) {
      DenseShard _ = current();
      publish(shared(value), false);
    }
  }

  public void update(List<Item> index, Value values, @Nullable Monoid combine) {
    Value computed = constant(values);
    synchronized (writing) {
      DenseShard before = current();
      try (MemoryScope _ = MemoryScope.open()) {
        Value after =
            Interpreters.under(
                null, () -> Updates.apply(before, index, computed, combine, this::write));
        if (after != current()) {
          publish(shared(after), false);
        }
      }
    }
  }

  public void close() {
    synchronized (writing) {
      publish(null, false);
    }
  }

  private Value write(Value target, List<Slice> box, Value values) {
    DenseShard current = current();
    if (target != current || !Slicing.isView(target.distribution(), box)) {
      return new Update(box).on(target, values);
    }
    Strided mine =
        DenseShard.of(values.redistribute(Slicing.distribution(target.distribution(), box)))
            .array();
    Slice[] slices = box.toArray(Slice[]::new);
    // A write that stopped half way would tear the contents.
    try (Interruption _ = Interruption.defer()) {
      synchronized (reading) {
        if (allocated && !current.array().buffer().isShared()) {
          Slicing.of(current, slices).array().copyFrom(mine);
          return target;
        }
      }
      DenseShard copy = current.withArray(MemoryScope.outside(current.array()::copy));
      Slicing.of(copy, slices).array().copyFrom(mine);
      publish(copy, true);
      return copy;
    }
  }

  private DenseShard current() {
    synchronized (reading) {
      if (contents == null) {
        throw new IllegalStateException("this variable is closed");
      }
      return contents;
    }
  }

  private void publish(@Nullable DenseShard next, boolean ownMemory) {
    synchronized (reading) {
      if (contents != null) {
        contents.array().release();
      }
      contents = next;
      allocated = ownMemory;
    }
  }

  private static Value constant(Value value) {
    if (Watched.includes(value)) {
      throw new IllegalArgumentException(
          "a Variable has no derivative, but was given a tensor that depends on the inputs of a loss; give it Gradients.stop of the tensor");
    }
    return value.computed("Variable");
  }

  private static DenseShard shared(Value value) {
    Value computed = constant(value);
    if (computed.isSparse()) {
      throw new IllegalArgumentException("a variable holds a dense tensor; call toDense() first");
    }
    DenseShard shard = DenseShard.of(computed);
    return shard.withArray(MemoryScope.outside(shard.array()::share));
  }
}
