package dev.tartan.internal.op;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Knows each thread's interpreter, which is the world's executor unless something records. */
public final class Interpreters {
  private static final ThreadLocal<@Nullable Interpreter> RECORDING = new ThreadLocal<>();

  private Interpreters() {}

  public static Interpreter current(Ranks world) {
    Interpreter recording = RECORDING.get();
    return recording == null ? world.executor() : recording;
  }

  /** Returns the interpreter that has taken the executor's place on this thread, if any. */
  public static @Nullable Interpreter recording() {
    return RECORDING.get();
  }

  /**
   * Returns whether this thread's primitives are computed later; see {@link Interpreter#defers}.
   */
  public static boolean defers() {
    Interpreter recording = RECORDING.get();
    return recording != null && recording.defers();
  }

  /** Runs code under an interpreter, or under the executor if that is null. */
  public static <T> T under(@Nullable Interpreter interpreter, Supplier<T> code) {
    Interpreter outer = RECORDING.get();
    RECORDING.set(interpreter);
    try {
      return code.get();
    } finally {
      RECORDING.set(outer);
    }
  }

  /** Runs code whose values are constants to all gradients. */
  public static <T> T unwatched(Supplier<T> code) {
    Interpreter recording = RECORDING.get();
    return recording == null ? code.get() : under(recording.unwatched(), code);
  }

  /** Tells whatever records on this thread that a call reads a value's elements. */
  public static void reads(Value value, String call) {
    Interpreter recording = RECORDING.get();
    if (recording != null) {
      recording.reads(value, call);
    }
  }

  /** Runs a composite on a value's world; see {@link Interpreter#steps}. */
  public static <T> T steps(Value operand, Supplier<T> composite) {
    return current(operand.world()).steps(operand.world(), composite);
  }
}
