package dev.tartan.internal.op;

import java.util.List;
import java.util.function.Supplier;

/** Gives primitives a meaning: it computes them, or records them. */
public interface Interpreter {
  List<Value> apply(Ranks world, Primitive primitive, List<Value> operands);

  /** Runs the steps of a composite, of whose values only those that it returns are needed. */
  default <T> T steps(Ranks world, Supplier<T> composite) {
    return composite.get();
  }

  /** Returns whether primitives will be computed later, if at all, and perhaps many times. */
  boolean defers();
}
