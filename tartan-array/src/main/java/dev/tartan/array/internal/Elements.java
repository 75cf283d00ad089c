package dev.tartan.array.internal;

import dev.tartan.array.DType;

/** Reads and writes one element of any type by address. Loops that matter use typed kernels. */
public final class Elements {
  private Elements() {}

  /** Reads an element, or a complex one's real part. */
  public static double getDouble(DType dtype, long address) {
    return switch (dtype) {
      case FLOAT64, COMPLEX128 -> Raw.getDouble(address);
      case FLOAT32, COMPLEX64 -> Raw.getFloat(address);
      case BOOL, INT8, INT16, INT32, INT64, UINT8 -> (double) getLong(dtype, address);
    };
  }

  /** Reads an element, cutting off any fraction. */
  public static long getLong(DType dtype, long address) {
    return switch (dtype) {
      case BOOL, INT8 -> Raw.getByte(address);
      case UINT8 -> Byte.toUnsignedLong(Raw.getByte(address));
      case INT16 -> Raw.getShort(address);
      case INT32 -> Raw.getInt(address);
      case INT64 -> Raw.getLong(address);
      case FLOAT32, FLOAT64, COMPLEX64, COMPLEX128 -> (long) getDouble(dtype, address);
    };
  }

  /** Writes an element; a complex one gets an imaginary part of 0. */
  public static void setDouble(DType dtype, long address, double value) {
    switch (dtype) {
      case BOOL -> Raw.setByte(address, (byte) (value != 0 ? 1 : 0));
      case INT8, INT16, INT32, INT64, UINT8 -> setLong(dtype, address, (long) value);
      case FLOAT32 -> Raw.setFloat(address, (float) value);
      case FLOAT64 -> Raw.setDouble(address, value);
      case COMPLEX64, COMPLEX128 -> {
        setDouble(dtype.realType(), address, value);
        setDouble(dtype.realType(), address + dtype.byteSize() / 2, 0);
      }
    }
  }

  /** Writes an element, wrapping it into a narrower integer. */
  public static void setLong(DType dtype, long address, long value) {
    switch (dtype) {
      case INT8, UINT8 -> Raw.setByte(address, (byte) value);
      case INT16 -> Raw.setShort(address, (short) value);
      case INT32 -> Raw.setInt(address, (int) value);
      case INT64 -> Raw.setLong(address, value);
      // Rounded once: by way of a double, a large long would be rounded twice.
      case FLOAT32, COMPLEX64 -> setDouble(dtype, address, (float) value);
      case BOOL, FLOAT64, COMPLEX128 -> setDouble(dtype, address, (double) value);
    }
  }
}
