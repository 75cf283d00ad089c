package dev.tartan.comm.internal.transport;

@IMPORTS@
/** A transfer under way. Its memory must stay valid until it is complete. */
public interface Pending {
  /** A transfer that needs no more time. */
  Pending COMPLETE =
      new Pending() {
        @Override
        public boolean test() {
          return true;
        }

        @Override
        public void await() {}
      };

  /** Whether it is complete, without waiting. */
  boolean test();

  void await();

  /** What a complete receive got. */
  default Arrival arrival() {
    throw new IllegalStateException("only a receive has an arrival");
  }
}
