package dev.tartan.internal.composite.linalg;

import dev.tartan.internal.composite.Factory;
import dev.tartan.internal.composite.linalg.SingularValues.Svd;
import dev.tartan.internal.exec.Export;
import dev.tartan.internal.op.Value;
import java.util.Arrays;

/** Least squares and pseudoinverses, from the singular value decomposition. */
public final class LeastSquares {
  /** The pseudoinverse as {@code right left / unit}. */
  private record Inverse(Value right, Value left, double unit) {}

  private LeastSquares() {}

  public static Value lstsq(Value a, Value b) {
    Operands.requireMatrix(a, "lstsq");
    Operands.requireRightSide(a, b, "lstsq");
    Inverse inverse = inverse(a, "lstsq");
    double largest = Operands.largest(b);
    double unit = largest > 0x1p900 ? 0x1p100 : largest < 0x1p-900 ? 0x1p-200 : 1;
    Value wide = b.astype(Operands.workingType(Operands.resultType(b)));
    Value x = inverse.right.matmul(inverse.left.matmul(Operands.divided(wide, unit)));
    return Operands.divided(x, inverse.unit / unit).astype(Operands.resultType(a, b));
  }

  public static Value pinv(Value a) {
    Operands.requireMatrix(a, "pinv");
    Inverse inverse = inverse(a, "pinv");
    return Operands.divided(inverse.right.matmul(inverse.left), inverse.unit)
        .astype(Operands.resultType(a));
  }

  /**
   * The solution for a matrix of full column rank does not depend on the columns' units, nor that
   * for one of full row rank on the rows'. So a rank that seems short is judged again without them.
   */
  private static Inverse inverse(Value given, String operation) {
    double unit = Operands.unit(given, operation);
    Value a = Operands.divided(given, unit);
    Svd plain = SingularValues.inDoublePrecision(a, operation);
    for (int axis = 0; axis < 2 && !hasFullRank(plain); axis++) {
      if (a.extent(axis) >= a.extent(1 - axis)) {
        Value scales = scales(a, axis);
        Svd svd = SingularValues.inDoublePrecision(a.mul(scales), operation);
        if (hasFullRank(svd)) {
          Value right = scaledRightVectors(svd);
          Value left = Operands.adjoint(svd.u());
          return axis == 0
              ? new Inverse(right.mul(scales.transpose()), left, unit)
              : new Inverse(right, left.mul(scales.transpose()), unit);
        }
      }
    }
    return new Inverse(scaledRightVectors(plain), Operands.adjoint(plain.u()), unit);
  }

  /** Returns the powers of two that bring the largest magnitudes along an axis close to 1. */
  private static Value scales(Value a, int axis) {
    double[] scales =
        Arrays.stream(Export.toDoubles(Norms.vector(a, Double.POSITIVE_INFINITY, axis)))
            .map(largest -> largest == 0 ? 1 : Math.scalb(1.0, -Math.getExponent(largest)))
            .toArray();
    Value row = Factory.replicated(a.world()).of(scales, 1, scales.length);
    return axis == 0 ? row : row.transpose();
  }

  private static boolean hasFullRank(Svd svd) {
    return Arrays.stream(inverseValues(svd)).allMatch(inverse -> inverse > 0);
  }

  private static Value scaledRightVectors(Svd svd) {
    return Operands.adjoint(svd.vh())
        .mul(Factory.replicated(svd.s().world()).of(inverseValues(svd)));
  }

  /** Returns 1 / s, with zero for the values that are only rounding error. */
  private static double[] inverseValues(Svd svd) {
    double[] values = Export.toDoubles(svd.s());
    double cutOff =
        Math.ulp(1.0)
            * (double) Math.max(svd.u().extent(0), svd.vh().extent(1))
            * Arrays.stream(values).max().orElse(0);
    return Arrays.stream(values).map(value -> value > cutOff ? 1 / value : 0).toArray();
  }
}
