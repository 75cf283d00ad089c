package dev.tartan.comm.internal.transport;

/** The tags of the library's channel. MPI promises tags up to 32767. */
public final class Tags {
  public static final int MAX = 32767;

  public static final int COLLECTIVE = 0;
  public static final int VOTE = 1;
  public static final int EXPLANATION = 2;
  public static final int VERDICT = 3;
  public static final int MESSAGE_HEADER = 4;

  /** This and the next, in turns, so that a fast rank's next round cannot join this one. */
  public static final int PARTNERS = 6;

  private static final int FIRST_BACKGROUND = 8;

  private Tags() {}

  /** The tag of a communicator's n-th collective, if that is a non-blocking one. */
  public static int background(long n) {
    return FIRST_BACKGROUND + (int) (n % (MAX - FIRST_BACKGROUND));
  }
}
