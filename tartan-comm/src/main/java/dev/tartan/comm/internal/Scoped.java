package dev.tartan.comm.internal;

import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Received;
import java.util.function.Supplier;

/** Frees a call's temporary arrays when it returns. */
final class Scoped {
  private Scoped() {}

  static <T> T run(Supplier<T> call) {
    try (MemoryScope scope = MemoryScope.open()) {
      T result = call.get();
      Object data = result instanceof Received<?> received ? received.data() : result;
      if (data instanceof Strided array) {
        scope.keep(array);
      }
      return result;
    }
  }
}
