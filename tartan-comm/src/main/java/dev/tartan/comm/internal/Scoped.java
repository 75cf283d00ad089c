package dev.tartan.comm.internal;

import dev.tartan.array.internal.Buffer;
import dev.tartan.array.internal.Interruption;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.comm.Received;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps a blocking call's arrays from being freed under it, and frees its temporaries. */
final class Scoped {
  private Scoped() {}

  static <T> T run(@Nullable Object data, @Nullable Object target, Supplier<T> call) {
    // A kernel that stopped halfway would leave the other ranks inside the collective.
    try (Interruption _ = Interruption.defer();
        Buffer.Pin _ = pinIfLive(data);
        Buffer.Pin _ = pinIfLive(target);
        MemoryScope scope = MemoryScope.open()) {
      T result = call.get();
      Object made = result instanceof Received<?> received ? received.data() : result;
      if (made instanceof Strided array) {
        scope.keep(array);
      }
      return result;
    }
  }

  /** Null for a released array too, which the call then refuses on all ranks. */
  static Buffer.@Nullable Pin pinIfLive(@Nullable Object value) {
    try {
      return value instanceof Strided array ? array.buffer().pin() : null;
    } catch (IllegalStateException released) {
      return null;
    }
  }
}
