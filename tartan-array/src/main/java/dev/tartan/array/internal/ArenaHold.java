package dev.tartan.array.internal;

import static java.lang.foreign.ValueLayout.ADDRESS;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a shared arena open. The JDK promises that only while one of the arena's segments is the
 * argument of a native call. So a helper thread makes such a call, to a stub that waits in Java.
 */
final class ArenaHold {
  private static final ScopedValue<ArenaHold> WAITING = ScopedValue.newInstance();
  private static final MethodHandle CALL = link();
  private static final Executor HELPERS =
      Executors.newCachedThreadPool(
          Thread.ofPlatform()
              .name("tartan-arena-hold")
              .daemon()
              .inheritInheritableThreadLocals(false)
              .factory());

  private final CompletableFuture<Boolean> entered = new CompletableFuture<>();
  private final CompletableFuture<Boolean> dismissed = new CompletableFuture<>();
  private final CompletableFuture<Boolean> returned = new CompletableFuture<>();

  private ArenaHold() {}

  /** Holds the segment's arena, or returns null if that is closed. */
  static @Nullable ArenaHold take(MemorySegment segment) {
    ArenaHold hold = new ArenaHold();
    HELPERS.execute(() -> ScopedValue.where(WAITING, hold).run(() -> hold.call(segment)));
    return hold.entered.join() ? hold : null;
  }

  /** Returns once the arena can be closed again. */
  void end() {
    dismissed.complete(true);
    returned.join();
  }

  private void call(MemorySegment segment) {
    try {
      CALL.invokeExact(segment);
    } catch (IllegalStateException closed) {
      entered.complete(false);
    } catch (Throwable failure) {
      entered.completeExceptionally(failure);
    } finally {
      returned.complete(true);
    }
  }

  @SuppressWarnings({"UnusedMethod", "UnusedVariable"}) // The stub calls it.
  private static void stay(MemorySegment segment) {
    ArenaHold hold = WAITING.get();
    hold.entered.complete(true);
    hold.dismissed.join();
  }

  private static MethodHandle link() {
    try {
      MethodHandle stay =
          MethodHandles.lookup()
              .findStatic(
                  ArenaHold.class, "stay", MethodType.methodType(void.class, MemorySegment.class));
      Linker linker = Linker.nativeLinker();
      FunctionDescriptor signature = FunctionDescriptor.ofVoid(ADDRESS);
      return linker.downcallHandle(linker.upcallStub(stay, signature, Arena.global()), signature);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
