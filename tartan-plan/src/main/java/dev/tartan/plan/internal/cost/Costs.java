package dev.tartan.plan.internal.cost;

import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** A value for each {@link Cost}. Immutable. */
@SuppressWarnings("EnumOrdinal") // The order is never stored.
public final class Costs {
  /** What applies without calibration. */
  public static final Costs DEFAULT = of(Cost::defaultSeconds);

  private final double[] seconds;
  private final int hash;

  private Costs(double[] seconds) {
    this.seconds = seconds;
    this.hash = Arrays.hashCode(seconds);
  }

  /** Asks {@code seconds} for every value. */
  public static Costs of(ToDoubleFunction<Cost> seconds) {
    return new Costs(Arrays.stream(Cost.values()).mapToDouble(seconds).toArray());
  }

  /** The inverse of {@link #toArray}; any further elements are ignored. */
  public static Costs ofArray(double[] seconds) {
    return new Costs(Arrays.copyOf(seconds, Cost.values().length));
  }

  /** The seconds that {@code units} of one kind of work take. */
  public double seconds(Cost cost, double units) {
    return seconds[cost.ordinal()] * units;
  }

  /** The values in the order of {@link Cost}, in a new array. */
  public double[] toArray() {
    return seconds.clone();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || (other instanceof Costs that && Arrays.equals(seconds, that.seconds));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
