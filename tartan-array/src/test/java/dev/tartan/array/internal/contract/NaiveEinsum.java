package dev.tartan.array.internal.contract;

import dev.tartan.array.DType;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.Elements;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.copy.RandomViews;
import java.util.Map;

/**
 * The oracle: one loop over every combination of indices, with each semiring's definition written
 * out on doubles. It is exact for the small whole numbers that the tests use.
 */
final class NaiveEinsum {
  /** A user's own semiring over doubles. */
  static final Semiring MIN_MAX =
      Semiring.ofDouble(
          "min-max", Double.POSITIVE_INFINITY, Math::min, Double.NEGATIVE_INFINITY, Math::max);

  /** A user's own semiring over longs. */
  static final Semiring XOR_AND =
      Semiring.ofLong("xor-and", 0, (x, y) -> x ^ y, -1, (x, y) -> x & y);

  private final String semiring;
  private final DType dtype;
  private final double lowest;
  private final double highest;

  NaiveEinsum(Semiring semiring, DType dtype) {
    this.semiring = dtype == DType.BOOL ? "or-and" : semiring.name();
    this.dtype = dtype;
    double half = Math.pow(2, 8 * dtype.byteSize() - 1);
    lowest = dtype == DType.UINT8 ? 0 : dtype.isInteger() ? -half : Double.NEGATIVE_INFINITY;
    highest = dtype.isInteger() ? lowest + 2 * half - 1 : Double.POSITIVE_INFINITY;
  }

  double zero() {
    return switch (semiring) {
      case "min-plus", "min-max" -> highest;
      case "max-plus", "max-min" -> lowest;
      default -> 0;
    };
  }

  /** Real and imaginary parts side by side, in row-major order. */
  static double[] read(Strided array) {
    double[] parts = new double[2 * (int) array.size()];
    DType type = array.dtype();
    for (int i = 0; i < array.size(); i++) {
      long address = RandomViews.address(array, i);
      // Adding zero makes -0.0 compare as 0.0.
      parts[2 * i] = Elements.getDouble(type, address) + 0.0;
      if (type.isComplex()) {
        parts[2 * i + 1] = Elements.getDouble(type, address + type.byteSize() / 2) + 0.0;
      }
    }
    return parts;
  }

  /** Adds the contraction of {@code a} and {@code b} to {@code out}; terms are a, b and out's. */
  void accumulate(
      String[] terms, Map<Character, Long> sizes, double[] a, double[] b, double[] out) {
    String labels = sizes.keySet().stream().map(String::valueOf).reduce("", String::concat);
    int[] extents = labels.chars().map(label -> sizes.get((char) label).intValue()).toArray();
    int[][] steps = new int[3][labels.length()];
    for (int term = 0; term < 3; term++) {
      for (int axis = terms[term].length() - 1, step = 2; axis >= 0; axis--) {
        int label = labels.indexOf(terms[term].charAt(axis));
        steps[term][label] += step;
        step *= extents[label];
      }
    }
    loop(extents, steps, 0, new double[][] {a, b, out}, 0, 0, 0);
    for (int i = 0; i < out.length; i += 2) {
      out[i] = wrapped(out[i]) + 0.0;
      out[i + 1] += 0.0;
    }
  }

  private void loop(int[] extents, int[][] steps, int label, double[][] data, int i, int j, int k) {
    if (label == extents.length) {
      step(data[0][i], data[0][i + 1], data[1][j], data[1][j + 1], data[2], k);
      return;
    }
    for (int n = 0; n < extents[label]; n++) {
      int nextI = i + n * steps[0][label];
      loop(
          extents, steps, label + 1, data, nextI, j + n * steps[1][label], k + n * steps[2][label]);
    }
  }

  private void step(double x, double xi, double y, double yi, double[] out, int k) {
    switch (semiring) {
      case "min-plus" -> out[k] = Math.min(out[k], plus(x, y));
      case "max-plus" -> out[k] = Math.max(out[k], plus(x, y));
      case "max-times" -> out[k] = Math.max(out[k], Math.min(highest, x * y));
      case "max-min" -> out[k] = Math.max(out[k], Math.min(x, y));
      case "min-max" -> out[k] = Math.min(out[k], Math.max(x, y));
      case "xor-and" -> out[k] = (double) ((long) out[k] ^ ((long) x & (long) y));
      case "or-and" -> out[k] = (x != 0 || xi != 0) && (y != 0 || yi != 0) ? 1 : out[k];
      default -> {
        out[k] += x * y - xi * yi;
        out[k + 1] += dtype.isComplex() ? x * yi + xi * y : 0;
      }
    }
  }

  private double plus(double x, double y) {
    boolean absorbed = dtype.isInteger() && (x == zero() || y == zero());
    return absorbed ? zero() : Math.clamp(x + y, lowest, highest);
  }

  private double wrapped(double value) {
    return switch (dtype) {
      case INT8 -> (byte) (long) value;
      case UINT8 -> (double) ((long) value & 0xFF);
      case INT16 -> (short) (long) value;
      default -> value;
    };
  }
}
