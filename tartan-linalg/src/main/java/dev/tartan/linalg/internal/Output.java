package dev.tartan.linalg.internal;

import static dev.tartan.array.DType.COMPLEX64;
import static dev.tartan.array.DType.INT64;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Strided;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One result of a routine, for one matrix.
 *
 * @param shape of a number, a vector or a matrix
 * @param transposed whether the routine gives the matrix's transpose
 */
public record Output(Kind kind, List<Long> shape, boolean transposed) {
  /** What the numbers are. Routines give indices as doubles. */
  public enum Kind {
    LIKE_OPERANDS,
    REAL,
    COMPLEX,
    INDEX
  }

  static Output of(Kind kind, long... shape) {
    List<Long> extents = new ArrayList<>();
    for (long extent : shape) {
      extents.add(extent);
    }
    return new Output(kind, extents, false);
  }

  static Output matrix(long rows, long columns) {
    return of(Kind.LIKE_OPERANDS, rows, columns);
  }

  /** Returns the type of the result for operands of a floating type. */
  public DType dtype(DType operands) {
    return switch (kind) {
      case LIKE_OPERANDS -> operands;
      case REAL -> operands.realType();
      case COMPLEX -> operands.promote(COMPLEX64);
      case INDEX -> INT64;
    };
  }

  /** Returns the shape of the results for a stack. */
  public long[] shapeAfter(long... stack) {
    long[] all = Arrays.copyOf(stack, stack.length + shape.size());
    for (int axis = 0; axis < shape.size(); axis++) {
      all[stack.length + axis] = shape.get(axis);
    }
    return all;
  }

  /** Returns a view in this shape of what the routine gave, which is whole on this rank. */
  public Strided view(Cyclic result) {
    Strided array = result.array();
    for (int axis = 1; axis >= shape.size(); axis--) {
      array = array.select(axis, 0);
    }
    return transposed ? array.transpose() : array;
  }
}
