package dev.tartan.internal.op;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives primitives a meaning: it computes them, or records them. */
public interface Interpreter {
  List<Value> apply(Ranks world, Primitive primitive, List<Value> operands);

  /** Runs the steps of a composite, of whose values only those that it returns are needed. */
  default <T> T steps(Ranks world, Supplier<T> composite) {
    return composite.get();
  }

  /** Hears that a call reads the elements of a computed value. */
  default void reads(Value value, String call) {}

  /** Returns the nearest interpreter that notes nothing for gradients; null for the executor. */
  default @Nullable Interpreter unwatched() {
    return this;
  }

  /** Returns whether primitives will be computed later, if at all, and perhaps many times. */
  boolean defers();
}
