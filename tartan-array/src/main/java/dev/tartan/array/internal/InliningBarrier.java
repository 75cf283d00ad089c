package dev.tartan.array.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.IntConsumer;

/**
 * Calls a kernel so that the JIT compiler cannot inline it into the caller. Deep in a caller that
 * has grown hot, a kernel meets the limit on inlining: each memory access becomes a call, and a
 * long-running program turns ten times slower for good.
 */
final class InliningBarrier {
  @SuppressWarnings("FieldCanBeFinal") // The compiler sees through a constant handle.
  private static MethodHandle accept = findAccept();

  private InliningBarrier() {}

  static void call(IntConsumer task, int index) {
    try {
      accept.invokeExact(task, index);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }

  private static MethodHandle findAccept() {
    try {
      return MethodHandles.publicLookup()
          .findVirtual(IntConsumer.class, "accept", MethodType.methodType(void.class, int.class));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
