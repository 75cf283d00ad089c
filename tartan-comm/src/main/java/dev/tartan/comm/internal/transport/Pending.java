package dev.tartan.comm.internal.transport;

/** A transfer under way. Its memory must stay valid until it is complete. */
public interface Pending {
  /** A transfer that needs no more time. */
  static Pending complete() {
    return new Complete();
  }

  /** Whether it is complete, without waiting. */
  boolean test();

  void await();

  /** Whether it can complete without another rank. On embedded ranks any thread may ask. */
  default boolean isMatched() {
    return test();
  }

  /** Says of a collective that all ranks have started it alike, so that it will complete. */
  default Pending confirm() {
    return this;
  }

  /** What a complete receive got. */
  default Arrival arrival() {
    throw new IllegalStateException("only a receive has an arrival");
  }

  /** Two transfers as one. A check, which may run more than once, guards the second. */
  static Pending inTurn(Pending first, Runnable check, Pending second) {
    return new InTurn(first, check, second);
  }

  /** See {@link #complete}. */
  record Complete() implements Pending {
    @Override
    public boolean test() {
      return true;
    }

    @Override
    public void await() {}
  }

  /** See {@link #inTurn}. */
  record InTurn(Pending first, Runnable check, Pending second) implements Pending {
    @Override
    public boolean test() {
      if (!first.test()) {
        return false;
      }
      check.run();
      return second.test();
    }

    @Override
    public void await() {
      first.await();
      check.run();
      second.await();
    }

    @Override
    public boolean isMatched() {
      return first.isMatched() && second.isMatched();
    }
  }
}
