package dev.tartan.comm;

/**
 * A value and where it lies, for a minimum or maximum with location: {@code comm.allReduce(new
 * Located(x, comm.rank()), Located::min)}. NaN wins, and of equal values the lower index.
 *
 * @param value what is compared
 * @param index a rank, or any other position
 */
public record Located(double value, long index) {
  /** Returns the one with the smaller value. */
  public Located min(Located other) {
    return choose(other, value < other.value, other.value < value);
  }

  /** Returns the one with the larger value. */
  public Located max(Located other) {
    return choose(other, value > other.value, other.value > value);
  }

  private Located choose(Located other, boolean wins, boolean loses) {
    if (Double.isNaN(value) != Double.isNaN(other.value)) {
      return Double.isNaN(value) ? this : other;
    }
    return wins || (!loses && index <= other.index) ? this : other;
  }
}
