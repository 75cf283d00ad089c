package dev.tartan.catalogue;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import java.util.Arrays;
import java.util.SplittableRandom;

/** What an operation takes. Extents are small, so that 7 ranks have empty shards. */
public enum Operand {
  MATRIX(5, 4),
  WIDE(4, 6),
  CUBE(3, 2, 4),
  COLUMN(5, 1),
  ROW(4),
  VECTOR(5),
  SCALAR,
  EMPTY(0, 4),
  /** Symmetric and positive definite. */
  SQUARE(4, 4),
  ASCENDING(6),
  /** Numbers from 0 to 3, as are all the INT64 operands. */
  INTEGERS(5, 4),
  POSITIONS(5),
  MASK(5, 4);

  @SuppressWarnings("ImmutableEnumChecker") // It is never written.
  private final long[] shape;

  Operand(long... shape) {
    this.shape = shape;
  }

  /** Whether a sweep may choose the element type. */
  public boolean takesAnyType() {
    return this != INTEGERS && this != POSITIONS && this != MASK;
  }

  /** Whether a sweep may choose the values. */
  public boolean takesAnyValues() {
    return takesAnyType() && this != SQUARE && this != ASCENDING;
  }

  long[] shape() {
    return shape.clone();
  }

  int size() {
    return (int) Arrays.stream(shape).reduce(1, Math::multiplyExact);
  }

  /** Harmless values, with some zeros and ties, that differ from one position to the next. */
  NdArray ordinary(DType dtype, int position) {
    SplittableRandom random = new SplittableRandom(31L * name().hashCode() + position);
    double[] values = new double[size()];
    Arrays.setAll(values, at -> element(at, position, random));
    DType own = this == MASK ? DType.BOOL : takesAnyType() ? dtype : DType.INT64;
    NdArray array = NdArray.of(values).reshape(shape).astype(own);
    if (own.isComplex() && takesAnyValues()) {
      Arrays.setAll(values, at -> values[at] == 0 ? 0 : random.nextDouble(-1, 1));
      array.imag().copyFrom(NdArray.of(values).reshape(shape));
    }
    return array;
  }

  private double element(int at, int position, SplittableRandom random) {
    return switch (this) {
      case SQUARE -> at / 4 == at % 4 ? 5 + at + position : (at / 4 + at % 4) % 3;
      case ASCENDING -> at < 3 ? 0 : at - 1.5;
      case INTEGERS, POSITIONS -> random.nextInt(4);
      case MASK -> random.nextInt(2);
      case SCALAR -> 2.25;
      default -> at % 4 == (at / 4 + position + 1) % 4 ? 0 : random.nextInt(-12, 28) / 8.0;
    };
  }
}
