package dev.tartan.array.internal.fft;

import static dev.tartan.array.internal.Raw.ADDRESS;
import static dev.tartan.array.internal.fft.Lanes.COUNT;
import static dev.tartan.array.internal.fft.Lanes.SLOT;

import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.copy.Prefetch;

/**
 * Moves eight lines into and out of {@link Lanes}. They lie at eight offsets from a given one.
 * Where there are fewer, the last offset is repeated.
 */
final class LineLoops {
  private static final long SHORT_ROW_BYTES = 4096;

  private LineLoops() {}

  /** Fills the first slots, multiplying the imaginary parts by {@code sign}. */
  static void load(Line line, long[] offsets, int count, double sign, double[] data) {
    fetch(line, offsets, count);
    if (!line.complex()) {
      loadReal(line, offsets, count, data);
    } else if (line.single()) {
      loadFloats(line, offsets, count, sign, data);
    } else {
      loadDoubles(line, offsets, count, sign, data);
    }
  }

  /**
   * Writes the named slots times {@code scale}, and their imaginary parts times {@code sign} too.
   * Lanes go from last to first, so a repeated offset ends with the first lane that has it.
   */
  static void store(
      double[] data, int[] slots, int count, double scale, double sign, Line line, long[] offsets) {
    fetch(line, offsets, count);
    if (!line.complex()) {
      storeReal(data, slots, count, scale, line, offsets);
    } else if (line.single()) {
      storeFloats(data, slots, count, scale, scale * sign, line, offsets);
    } else {
      storeDoubles(data, slots, count, scale, scale * sign, line, offsets);
    }
  }

  /** The hardware foresees neither columns nor eight short rows that are walked side by side. */
  private static void fetch(Line line, long[] offsets, int count) {
    long step = line.step();
    long width = offsets[COUNT - 1] - offsets[0];
    if (step > 0 && step <= Line.COMPLEX_BYTES && count * step <= SHORT_ROW_BYTES) {
      Prefetch.rows(line.address(), offsets, (count - 1) * step + 1);
    } else if (step > width && width > 0 && width <= COUNT * Line.COMPLEX_BYTES) {
      Prefetch.columns(line.address() + offsets[0], width, step, count);
    }
  }

  private static void loadDoubles(
      Line line, long[] offsets, int count, double sign, double[] data) {
    long imaginary = line.imaginary();
    long address = line.address();
    for (int at = 0; at < count * SLOT; at += SLOT, address += line.step()) {
      for (int lane = 0; lane < COUNT; lane++) {
        long from = address + offsets[lane];
        data[at + lane] = Raw.getDouble(from & ADDRESS);
        data[at + COUNT + lane] = sign * Raw.getDouble((from + imaginary) & ADDRESS);
      }
    }
  }

  private static void loadFloats(Line line, long[] offsets, int count, double sign, double[] data) {
    long imaginary = line.imaginary();
    long address = line.address();
    for (int at = 0; at < count * SLOT; at += SLOT, address += line.step()) {
      for (int lane = 0; lane < COUNT; lane++) {
        long from = address + offsets[lane];
        data[at + lane] = Raw.getFloat(from & ADDRESS);
        data[at + COUNT + lane] = sign * Raw.getFloat((from + imaginary) & ADDRESS);
      }
    }
  }

  private static void loadReal(Line line, long[] offsets, int count, double[] data) {
    long address = line.address();
    for (int at = 0; at < count * SLOT; at += SLOT, address += line.step()) {
      for (int lane = 0; lane < COUNT; lane++) {
        long from = (address + offsets[lane]) & ADDRESS;
        data[at + lane] = line.single() ? Raw.getFloat(from) : Raw.getDouble(from);
        data[at + COUNT + lane] = 0;
      }
    }
  }

  /** Adding zero undoes the negative zeros that a conjugate would show. */
  private static void storeDoubles(
      double[] data, int[] slots, int count, double re, double im, Line line, long[] offsets) {
    long imaginary = line.imaginary();
    long address = line.address();
    for (int k = 0; k < count; k++, address += line.step()) {
      int at = slots[k];
      for (int lane = COUNT - 1; lane >= 0; lane--) {
        long to = address + offsets[lane];
        Raw.setDouble(to & ADDRESS, data[at + lane] * re);
        Raw.setDouble((to + imaginary) & ADDRESS, data[at + COUNT + lane] * im + 0.0);
      }
    }
  }

  private static void storeFloats(
      double[] data, int[] slots, int count, double re, double im, Line line, long[] offsets) {
    long imaginary = line.imaginary();
    long address = line.address();
    for (int k = 0; k < count; k++, address += line.step()) {
      int at = slots[k];
      for (int lane = COUNT - 1; lane >= 0; lane--) {
        long to = address + offsets[lane];
        Raw.setFloat(to & ADDRESS, (float) (data[at + lane] * re));
        Raw.setFloat((to + imaginary) & ADDRESS, (float) (data[at + COUNT + lane] * im + 0.0));
      }
    }
  }

  private static void storeReal(
      double[] data, int[] slots, int count, double scale, Line line, long[] offsets) {
    long address = line.address();
    for (int k = 0; k < count; k++, address += line.step()) {
      int at = slots[k];
      for (int lane = COUNT - 1; lane >= 0; lane--) {
        long to = (address + offsets[lane]) & ADDRESS;
        if (line.single()) {
          Raw.setFloat(to, (float) (data[at + lane] * scale));
        } else {
          Raw.setDouble(to, data[at + lane] * scale);
        }
      }
    }
  }
}
