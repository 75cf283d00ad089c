package dev.tartan;

import dev.tartan.array.NdArray;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.ScopeHandle;

/**
 * Frees, at a known point, every tensor and array that its thread made while it was open. Without a
 * scope they are freed some time after they are dropped. Using a freed tensor throws {@link
 * IllegalStateException}. An operation that another thread is running on it either finishes, and
 * the memory is freed then, or throws the same. Scopes nest, and nothing here communicates.
 *
 * {@snippet :
 * try (Scope scope = world.scope()) {
 *   x = scope.keep(x.mul(2.0).add(1.0));
 * }
 * }
 */
public sealed interface Scope extends AutoCloseable permits ScopeHandle {
  /**
   * Takes {@code tensor}, and any view of its memory, out of all scopes: it then lives until it is
   * released or dropped. Copies nothing. Call it on the thread whose scope made the tensor.
   */
  static Tensor detach(Tensor tensor) {
    ScopeHandle.arrays(tensor).forEach(MemoryScope::detach);
    return tensor;
  }

  /**
   * Frees {@code tensor} now, and with it every tensor that shares its memory, such as a view. Any
   * thread may call it, once or more.
   */
  static void release(Tensor tensor) {
    ScopeHandle.arrays(tensor).forEach(Strided::release);
  }

  /** Lets {@code tensor}, and any view of its memory, outlive this scope. Copies nothing. */
  Tensor keep(Tensor tensor);

  /** Lets {@code array}, and any view of its memory, outlive this scope. Copies nothing. */
  NdArray keep(NdArray array);

  /** Frees what was not kept. */
  @Override
  void close();
}
