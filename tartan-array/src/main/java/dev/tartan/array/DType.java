package dev.tartan.array;

import java.util.Locale;

/** The type of an array's elements. Arithmetic and promotion follow NumPy 2. */
public enum DType {
  /** False or true, stored as one byte. */
  BOOL(1),
  /** A signed 8-bit integer. */
  INT8(1),
  /** A signed 16-bit integer. */
  INT16(2),
  /** A signed 32-bit integer. */
  INT32(4),
  /** A signed 64-bit integer. */
  INT64(8),
  /** An unsigned 8-bit integer. */
  UINT8(1),
  /** An IEEE 754 single-precision number. */
  FLOAT32(4),
  /** An IEEE 754 double-precision number. */
  FLOAT64(8),
  /** A real and an imaginary {@link #FLOAT32}, side by side. */
  COMPLEX64(8),
  /** A real and an imaginary {@link #FLOAT64}, side by side. */
  COMPLEX128(16);

  private final int byteSize;

  DType(int byteSize) {
    this.byteSize = byteSize;
  }

  /** Returns the bytes that one element takes. */
  public int byteSize() {
    return byteSize;
  }

  /** Returns whether this is a signed or unsigned integer type. {@link #BOOL} is not. */
  public boolean isInteger() {
    return this != BOOL && !isFloating() && !isComplex();
  }

  /** Returns whether this is {@link #FLOAT32} or {@link #FLOAT64}. */
  public boolean isFloating() {
    return this == FLOAT32 || this == FLOAT64;
  }

  /** Returns whether this is {@link #COMPLEX64} or {@link #COMPLEX128}. */
  public boolean isComplex() {
    return this == COMPLEX64 || this == COMPLEX128;
  }

  /** Returns the type of a complex type's two parts, and any other type itself. */
  public DType realType() {
    return switch (this) {
      case COMPLEX64 -> FLOAT32;
      case COMPLEX128 -> FLOAT64;
      default -> this;
    };
  }

  /** Returns the type in which this one and {@code other} combine, as {@code promote_types}. */
  public DType promote(DType other) {
    if (this == other || other == BOOL) {
      return this;
    }
    if (this == BOOL) {
      return other;
    }
    if (isInteger() && other.isInteger()) {
      // Only INT8 and UINT8 share a size, and neither holds the other.
      return byteSize == other.byteSize ? INT16 : byteSize > other.byteSize ? this : other;
    }
    boolean single = fitsSinglePrecision() && other.fitsSinglePrecision();
    if (isComplex() || other.isComplex()) {
      return single ? COMPLEX64 : COMPLEX128;
    }
    return single ? FLOAT32 : FLOAT64;
  }

  private boolean fitsSinglePrecision() {
    return byteSize <= 2 || realType() == FLOAT32;
  }

  /** Returns NumPy's name for the type, such as {@code float64}. */
  public String numpyName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
