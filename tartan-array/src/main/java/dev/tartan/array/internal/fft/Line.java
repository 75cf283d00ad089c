package dev.tartan.array.internal.fft;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Raw;
import dev.tartan.array.internal.Strided;

/**
 * Evenly spaced floating-point elements in memory, which the caller keeps alive.
 *
 * @param step the bytes from one element to the next
 * @param imaginary the bytes from an element's real part to its imaginary one, if it is complex
 * @param single whether the parts are floats, not doubles
 */
record Line(long address, long step, boolean complex, long imaginary, boolean single) {
  static final int COMPLEX_BYTES = 16;

  /** Returns the first line along an axis. */
  static Line of(Strided array, int axis) {
    DType type = array.dtype();
    return new Line(
        array.address(),
        array.stride(axis) * type.byteSize(),
        type.isComplex(),
        type.realType().byteSize(),
        type.realType() == DType.FLOAT32);
  }

  /** Returns a contiguous line of COMPLEX128. */
  static Line at(long address) {
    return new Line(address, COMPLEX_BYTES, true, Double.BYTES, false);
  }

  Line moved(long bytes) {
    return new Line(address + bytes, step, complex, imaginary, single);
  }

  Line every(long elements) {
    return new Line(address, step * elements, complex, imaginary, single);
  }

  /** Reads each two neighbours of a real line as one complex number. */
  Line pairs() {
    return new Line(address, 2 * step, true, step, single);
  }

  double re(long index) {
    return get(address + index * step);
  }

  double im(long index) {
    return complex ? get(address + index * step + imaginary) : 0;
  }

  /** A real line drops the imaginary part. */
  void set(long index, double re, double im) {
    put(address + index * step, re);
    if (complex) {
      put(address + index * step + imaginary, im);
    }
  }

  private double get(long at) {
    return single ? Raw.getFloat(at & Raw.ADDRESS) : Raw.getDouble(at & Raw.ADDRESS);
  }

  private void put(long at, double value) {
    if (single) {
      Raw.setFloat(at & Raw.ADDRESS, (float) value);
    } else {
      Raw.setDouble(at & Raw.ADDRESS, value);
    }
  }
}
