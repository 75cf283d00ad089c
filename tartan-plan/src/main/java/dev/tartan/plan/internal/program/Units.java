package dev.tartan.plan.internal.program;

import java.util.Locale;

/** Writes quantities with three digits and a unit. */
public final class Units {
  private Units() {}

  /** Such as "1.50 MiB". */
  public static String bytes(double bytes) {
    return scaled(Math.ceil(bytes), 1024, " B", " KiB", " MiB", " GiB", " TiB", " PiB");
  }

  /** Such as "12.5 ms". */
  public static String seconds(double seconds) {
    return scaled(seconds * 1e9, 1000, " ns", " us", " ms", " s");
  }

  /** Such as "137 Gflop". */
  public static String flops(double flops) {
    return scaled(
        Math.rint(flops), 1000, " flop", " kflop", " Mflop", " Gflop", " Tflop", " Pflop");
  }

  private static String scaled(double amount, int base, String... units) {
    double value = amount;
    int unit = 0;
    for (; value >= base && unit < units.length - 1; unit++) {
      value /= base;
    }
    boolean whole = value >= 99.95 || (unit == 0 && value == Math.rint(value));
    String format = whole && value < 1e6 ? "%.0f" : "%.3g";
    return String.format(Locale.ROOT, format, value) + units[unit];
  }
}
