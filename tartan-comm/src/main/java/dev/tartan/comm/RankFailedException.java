package dev.tartan.comm;

/** Ends a run on embedded ranks. Its cause is what the first failing rank threw. */
public final class RankFailedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The rank that failed. */
  private final int rank;

  /** Makes the exception for what a rank threw. */
  public RankFailedException(int rank, Throwable cause) {
    super("rank " + rank + " failed: " + cause, cause);
    this.rank = rank;
  }

  /** Returns the rank that failed. */
  public int rank() {
    return rank;
  }
}
