package dev.tartan.array.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Raw;

/**
 * Loads and stores of single elements, widened to long, double or complex. The types are compared
 * with {@code ==}, which the JIT folds away in a kernel whose type is a constant.
 */
final class Carriers {
  private Carriers() {}

  static double loadDouble(DType dtype, long address, long index) {
    return dtype == DType.FLOAT64
        ? Raw.getDouble(Raw.element(address, index, 3))
        : Raw.getFloat(Raw.element(address, index, 2));
  }

  static long loadLong(DType dtype, long address, long index) {
    if (dtype == DType.INT64) {
      return Raw.getLong(Raw.element(address, index, 3));
    }
    if (dtype == DType.INT32) {
      return Raw.getInt(Raw.element(address, index, 2));
    }
    if (dtype == DType.INT16) {
      return Raw.getShort(Raw.element(address, index, 1));
    }
    return Raw.getByte(Raw.element(address, index, 0)) & (dtype == DType.UINT8 ? 0xFF : -1);
  }

  static Complex loadComplex(DType dtype, long address, long index) {
    DType part = partOf(dtype);
    return new Complex(
        loadDouble(part, address, 2 * index), loadDouble(part, address, 2 * index + 1));
  }

  static void store(DType dtype, long address, long index, double value) {
    if (dtype == DType.FLOAT64) {
      Raw.setDouble(Raw.element(address, index, 3), value);
    } else {
      Raw.setFloat(Raw.element(address, index, 2), (float) value);
    }
  }

  static void store(DType dtype, long address, long index, long value) {
    if (dtype == DType.INT64) {
      Raw.setLong(Raw.element(address, index, 3), value);
    } else if (dtype == DType.INT32) {
      Raw.setInt(Raw.element(address, index, 2), (int) value);
    } else if (dtype == DType.INT16) {
      Raw.setShort(Raw.element(address, index, 1), (short) value);
    } else {
      Raw.setByte(Raw.element(address, index, 0), (byte) value);
    }
  }

  static void store(DType dtype, long address, long index, Complex value) {
    store(partOf(dtype), address, 2 * index, value.real());
    store(partOf(dtype), address, 2 * index + 1, value.imaginary());
  }

  private static DType partOf(DType complex) {
    return complex == DType.COMPLEX128 ? DType.FLOAT64 : DType.FLOAT32;
  }
}
