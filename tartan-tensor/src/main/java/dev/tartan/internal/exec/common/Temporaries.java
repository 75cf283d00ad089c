package dev.tartan.internal.exec.common;

import dev.tartan.array.internal.Buffer;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.SparseBlock;
import dev.tartan.array.internal.sparse.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Frees what a computation allocated on the way to its result. */
public final class Temporaries {
  private Temporaries() {}

  /**
   * Runs the steps, and frees at once all that they allocated but their result: a shard, an array,
   * or a list or the {@link Parts} of such.
   */
  public static <T extends @Nullable Object> T freed(Supplier<T> steps) {
    return freed(_ -> steps.get());
  }

  /** As {@link #freed(Supplier)}, for steps that {@link #free} some arrays early. */
  public static <T extends @Nullable Object> T freed(Function<MemoryScope, T> steps) {
    try (MemoryScope scope = MemoryScope.open()) {
      T result = steps.apply(scope);
      visit(result, scope::keep);
      return result;
    }
  }

  /** Frees the arrays of {@code old} that belong to a scope, except those that its heir shares. */
  public static void free(MemoryScope scope, Object old, Object heir) {
    List<Buffer> shared = new ArrayList<>();
    visit(heir, array -> shared.add(array.buffer()));
    visit(old, array -> scope.free(array, shared));
  }

  /** A result of several arrays, which it must name to keep them. */
  public interface Parts {
    List<?> parts();
  }

  /** Visits the arrays of a result. */
  public static void visit(@Nullable Object result, Consumer<Strided> visitor) {
    if (result instanceof Shard shard) {
      shard.arrays().forEach(visitor);
    } else if (result instanceof List<?> list) {
      list.forEach(each -> visit(each, visitor));
    } else if (result instanceof Strided array) {
      visitor.accept(array);
    } else if (result instanceof Term.Dense term) {
      visitor.accept(term.array());
    } else if (result instanceof Term.Sparse term) {
      visit(term.block(), visitor);
    } else if (result instanceof SparseBlock block) {
      block.buffers().forEach(visitor);
    } else if (result instanceof Parts parts) {
      visit(parts.parts(), visitor);
    }
  }
}
