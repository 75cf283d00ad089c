package dev.tartan.io.internal;

import java.util.function.Supplier;

/** How far one rank has come with one read or write. Any thread may advance it. */
public interface Progress extends AutoCloseable {
  /** The total of work whose size is not known beforehand. */
  long UNKNOWN = -1;

  /** Follows nothing. */
  Progress NONE = _ -> {};

  /** The listener of the calling rank, while {@link #watch} runs. */
  ScopedValue<Listener> LISTENER = ScopedValue.newInstance();

  /** Hears of each read and write that a rank starts. */
  interface Listener {
    Progress started(String label, long total);
  }

  void advance(long amount);

  @Override
  default void close() {}

  /** Runs {@code work} on this thread, reporting its reads and writes to {@code listener}. */
  static <T> T watch(Listener listener, Supplier<T> work) {
    return ScopedValue.where(LISTENER, listener).call(work::get);
  }

  /** Starts a piece of work. Call it on the rank's own thread. */
  static Progress start(String label, long total) {
    return LISTENER.isBound() ? LISTENER.get().started(label, total) : NONE;
  }
}
