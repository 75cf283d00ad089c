package dev.tartan.plan.internal.cost;

import java.util.Locale;

/** A parameter of the cost model, in seconds for one unit of work. Kernel costs are per thread. */
public enum Cost {
  CALL(2e-6, "starting one local kernel"),
  LATENCY(2e-5, "one exchange between two ranks, however small"),
  MOVED_BYTE(2.5e-10, "moving one byte of a dense tensor, with packing"),
  REDUCED_BYTE(3.5e-10, "moving one byte of a partial result and adding it"),
  MEMORY_BYTE(1e-10, "reading or writing one byte in a kernel"),
  FLOP(2.5e-11, "one float64 operation in a matrix product"),
  SPARSE_ENTRY(1.5e-9, "visiting one entry of a sparse tensor"),
  SPARSE_FLOP(2.5e-10, "one operation of a sparse tensor with a dense one"),
  SPARSE_PRODUCT(1.2e-8, "one product of two sparse entries"),
  SPARSE_MOVE(3e-8, "routing and merging one entry of a sparse tensor");

  private final double defaultSeconds;
  private final String meaning;

  Cost(double defaultSeconds, String meaning) {
    this.defaultSeconds = defaultSeconds;
    this.meaning = meaning;
  }

  /** The value on a typical server core, which applies until the machine is calibrated. */
  public double defaultSeconds() {
    return defaultSeconds;
  }

  /** The unit of work, in words. */
  public String meaning() {
    return meaning;
  }

  /** The name in a calibration file. */
  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
