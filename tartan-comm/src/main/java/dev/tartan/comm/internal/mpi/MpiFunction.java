package dev.tartan.comm.internal.mpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Collections;

/**
 * A C function that returns an int, called with all its arguments as longs. A record, because the
 * JIT trusts a record's fields: a static final one is called as directly as a bare handle.
 */
record MpiFunction(String name, MethodHandle handle) {
  /** Binds a function that takes no MPI handle. */
  static MpiFunction of(SymbolLookup symbols, String name, String parameters) {
    return of(symbols, name, parameters, JAVA_LONG);
  }

  /**
   * Binds a function.
   *
   * @param parameters a letter for each: {@code i} int, {@code p} pointer, {@code h} handle
   */
  static MpiFunction of(
      SymbolLookup symbols, String name, String parameters, ValueLayout handleLayout) {
    int arity = parameters.length();
    MemoryLayout[] layouts = new MemoryLayout[arity];
    Arrays.setAll(
        layouts,
        i ->
            switch (parameters.charAt(i)) {
              case 'i' -> JAVA_INT;
              case 'h' -> handleLayout;
              default -> JAVA_LONG;
            });
    MethodHandle exact =
        Linker.nativeLinker()
            .downcallHandle(symbols.findOrThrow(name), FunctionDescriptor.of(JAVA_INT, layouts));
    MethodType allLongs = MethodType.methodType(int.class, Collections.nCopies(arity, long.class));
    return new MpiFunction(
        name, MethodHandles.explicitCastArguments(exact, allLongs).asSpreader(long[].class, arity));
  }

  /** Returns the function's own result. */
  int invoke(long... arguments) {
    try {
      return (int) handle.invokeExact(arguments);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(name + " threw", e);
    }
  }

  /** Calls the function, and throws unless it returns MPI_SUCCESS. */
  void call(long... arguments) {
    check(invoke(arguments));
  }

  /** As {@link #call}, keeping two buffers from the collector while MPI uses their addresses. */
  void callOn(MemorySegment source, MemorySegment target, long... arguments) {
    try {
      call(arguments);
    } finally {
      Reference.reachabilityFence(source);
      Reference.reachabilityFence(target);
    }
  }

  void check(int code) {
    if (code != 0) {
      throw new IllegalStateException(name + " failed: " + Mpi.errorText(code));
    }
  }
}
