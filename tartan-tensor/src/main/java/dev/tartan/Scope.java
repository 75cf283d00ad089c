package dev.tartan;

import dev.tartan.array.NdArray;
import dev.tartan.internal.TensorScope;

/**
 * Frees, at a known point, every tensor and array that its thread made while it was open. Without a
 * scope they are freed some time after they are dropped. Using a freed tensor throws {@link
 * IllegalStateException}. Scopes nest, and nothing here communicates.
 *
 * {@snippet :
 * try (Scope scope = world.scope()) {
 *   x = scope.keep(x.mul(2.0).add(1.0));
 * }
 * }
 */
public sealed interface Scope extends AutoCloseable permits TensorScope {

  /** Lets {@code tensor}, and any view of its memory, outlive this scope. Copies nothing. */
  Tensor keep(Tensor tensor);

  /** Lets {@code array}, and any view of its memory, outlive this scope. Copies nothing. */
  NdArray keep(NdArray array);

  /** Frees what was not kept. */
  @Override
  void close();
}
