package dev.tartan.array.internal;

/** How far one rank has come with a read, a write or a contraction. Any thread may advance it. */
public interface Progress extends AutoCloseable {
  /** The total of work whose size is not known beforehand. */
  long UNKNOWN = -1;

  /** Follows nothing. */
  Progress NONE = _ -> {};

  /** Bound on a rank's thread by whoever wants to follow its work. */
  ScopedValue<Listener> LISTENER = ScopedValue.newInstance();

  /** Hears of each piece of work that a rank starts. */
  interface Listener {
    Progress started(String label, long total);
  }

  void advance(long amount);

  @Override
  default void close() {}

  /** Starts a piece of work. Call it on the rank's own thread. */
  static Progress start(String label, long total) {
    return LISTENER.isBound() ? LISTENER.get().started(label, total) : NONE;
  }
}
