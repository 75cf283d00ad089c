package dev.tartan.array.internal.sparse;

import dev.tartan.array.DType;
import dev.tartan.array.Monoid;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.IntegerLimits;
import dev.tartan.array.internal.MonoidOps;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Strided;
import java.lang.ref.Reference;

/**
 * One element of any type, held exactly and on the heap: a fill, or the zero of a semiring.
 *
 * @param integer the value of an integer or boolean; otherwise 0
 * @param real the value, or its real part; for an integer, the nearest double
 */
public record Scalar(DType dtype, long integer, double real, double imaginary) {

  /** The zero of a type. */
  public static Scalar zero(DType dtype) {
    return new Scalar(dtype, 0, 0, 0);
  }

  /** An integer that the type can hold, or the nearest floating-point number. */
  public static Scalar of(DType dtype, long value) {
    return IntegerLimits.isIntegral(dtype)
        ? new Scalar(dtype, value, (double) value, 0)
        : of(dtype, (double) value);
  }

  /** The element nearest to a number; for integers, an infinity gives the type's limit. */
  public static Scalar of(DType dtype, double value) {
    if (IntegerLimits.isIntegral(dtype)) {
      return of(
          dtype, Math.clamp((long) value, IntegerLimits.min(dtype), IntegerLimits.max(dtype)));
    }
    boolean single = dtype == DType.FLOAT32 || dtype == DType.COMPLEX64;
    return new Scalar(dtype, 0, single ? (float) value : value, 0);
  }

  /** The first element of an array. */
  public static Scalar of(Strided array) {
    DType dtype = array.dtype();
    try {
      if (IntegerLimits.isIntegral(dtype)) {
        return of(dtype, Carriers.loadLong(dtype, array.address(), 0));
      }
      if (dtype.isComplex()) {
        Complex value = Carriers.loadComplex(dtype, array.address(), 0);
        return new Scalar(dtype, 0, value.real(), value.imaginary());
      }
      return of(dtype, Carriers.loadDouble(dtype, array.address(), 0));
    } finally {
      Reference.reachabilityFence(array);
    }
  }

  /** A semiring's zero in a type: the fill that a sparse operand of that type must have. */
  public static Scalar zeroOf(Semiring semiring, DType dtype) {
    return of(dtype, semiring.zero(), SemiringOps.of(semiring), true);
  }

  /** The identity of a semiring's multiplication in a type. */
  public static Scalar oneOf(Semiring semiring, DType dtype) {
    SemiringOps ops = SemiringOps.of(semiring);
    return of(dtype, ops.one(), ops, false);
  }

  private static Scalar of(DType dtype, double value, SemiringOps ops, boolean zero) {
    // Only the user's own integers can be too large for a double.
    return ops.kind() == SemiringOps.Kind.USER_LONG && dtype == DType.INT64
        ? of(dtype, zero ? ops.longZero(dtype) : ops.longOne(dtype))
        : of(dtype, value);
  }

  /** A monoid's identity in a type that it supports. */
  public static Scalar identityOf(Monoid monoid, DType dtype) {
    MonoidOps ops = MonoidOps.of(monoid);
    return IntegerLimits.isIntegral(dtype)
        ? of(dtype, ops.longIdentity(dtype))
        : of(dtype, ops.doubleIdentity());
  }

  /** Whether this is zero, of either sign. */
  public boolean isZero() {
    return real == 0 && imaginary == 0;
  }

  /** Whether any part is NaN. */
  public boolean isNaN() {
    return Double.isNaN(real) || Double.isNaN(imaginary);
  }

  /** Whether two elements of one type are equal as numbers, or both NaN. */
  public boolean sameNumber(Scalar other) {
    return (isNaN() && other.isNaN())
        || (integer == other.integer && real == other.real && imaginary == other.imaginary);
  }

  /** This element cast to another type, as an array's would be. */
  public Scalar astype(DType target) {
    return target == dtype ? this : of(Values.contiguous(toArray(), target));
  }

  /** A new array in which every element is this one; 0-d if no shape is given. */
  public Strided toArray(long... shape) {
    Strided array = Strided.empty(dtype, shape);
    if (array.size() == 1) {
      store(array.address(), 0);
    } else {
      array.copyFrom(toArray());
    }
    return array;
  }

  /** Writes this as element {@code index} of the array at an address. */
  void store(long address, long index) {
    if (IntegerLimits.isIntegral(dtype)) {
      Carriers.store(dtype, address, index, integer);
    } else if (dtype.isComplex()) {
      Carriers.store(dtype, address, index, new Complex(real, imaginary));
    } else {
      Carriers.store(dtype, address, index, real);
    }
  }

  @Override
  public String toString() {
    return switch (dtype) {
      case BOOL -> Boolean.toString(integer != 0);
      case INT8, INT16, INT32, INT64, UINT8 -> Long.toString(integer);
      case FLOAT32 -> Float.toString((float) real);
      case FLOAT64 -> Double.toString(real);
      case COMPLEX64, COMPLEX128 -> "(" + real + (imaginary < 0 ? "" : "+") + imaginary + "j)";
    };
  }
}
