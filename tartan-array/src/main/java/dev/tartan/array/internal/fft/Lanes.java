package dev.tartan.array.internal.fft;

import static dev.tartan.array.internal.Raw.ADDRESS;

import dev.tartan.array.internal.Raw;
import org.jspecify.annotations.Nullable;

/**
 * Moves eight lines into and out of the form in which they are transformed together: an array of
 * doubles with a slot for each element, which holds eight real parts and then eight imaginary ones.
 * Every step of a transform then does the same to all lanes of a vector, whatever the length.
 *
 * <p>The lines lie at eight offsets from a given one. Where there are fewer, the last offset is
 * repeated.
 */
public final class Lanes {
  public static final int COUNT = 8;

  /** The doubles of one slot. */
  public static final int SLOT = 2 * COUNT;

  /** A thread keeps a workspace of up to this many doubles. */
  private static final int KEPT = 1 << 19;

  private static final ThreadLocal<double @Nullable []> WORKSPACE = new ThreadLocal<>();

  private Lanes() {}

  /** Returns this thread's array of at least so many slots, with arbitrary contents. */
  static double[] workspace(int slots) {
    double[] data = WORKSPACE.get();
    if (data == null || data.length < slots * SLOT) {
      data = new double[slots * SLOT];
      if (data.length <= KEPT) {
        WORKSPACE.set(data);
      }
    }
    return data;
  }

  /** Returns where the first slots start. */
  static int[] inOrder(int count) {
    int[] slots = new int[count];
    for (int i = 0; i < count; i++) {
      slots[i] = i * SLOT;
    }
    return slots;
  }

  /** Fills the first slots, multiplying the imaginary parts by {@code sign}. */
  static void load(Line line, long[] offsets, int count, double sign, double[] data) {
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
    if (!line.complex()) {
      storeReal(data, slots, count, scale, line, offsets);
    } else if (line.single()) {
      storeFloats(data, slots, count, scale, scale * sign, line, offsets);
    } else {
      storeDoubles(data, slots, count, scale, scale * sign, line, offsets);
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
