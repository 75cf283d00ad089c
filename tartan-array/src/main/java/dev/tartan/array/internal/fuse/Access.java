package dev.tartan.array.internal.fuse;

import java.util.Arrays;

/** How a loop reaches an array's elements: a stride and a cyclic shift for each of its axes. */
public final class Access {
  private final long[] strides;
  private final long[] shifts;

  /**
   * Position i of an axis is element {@code (i - shift) mod extent}, as in NumPy's roll.
   *
   * @param strides in elements; zero broadcasts
   */
  public Access(long[] strides, long[] shifts) {
    if (strides.length != shifts.length) {
      throw new IllegalArgumentException("each axis needs one stride and one shift");
    }
    this.strides = strides.clone();
    this.shifts = shifts.clone();
  }

  public static Access of(long... strides) {
    return new Access(strides, new long[strides.length]);
  }

  /** Returns this access, shifted further along an axis. */
  public Access rolled(int axis, long shift) {
    long[] sum = shifts.clone();
    sum[axis] += shift;
    return new Access(strides, sum);
  }

  public long[] strides() {
    return strides.clone();
  }

  public long[] shifts() {
    return shifts.clone();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Access that
        && Arrays.equals(strides, that.strides)
        && Arrays.equals(shifts, that.shifts);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(strides) + Arrays.hashCode(shifts);
  }

  @Override
  public String toString() {
    return "strides " + Arrays.toString(strides) + ", shifts " + Arrays.toString(shifts);
  }
}
