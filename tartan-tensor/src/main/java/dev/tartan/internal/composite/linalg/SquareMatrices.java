package dev.tartan.internal.composite.linalg;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.internal.op.Value;
import dev.tartan.linalg.internal.Lapack;
import dev.tartan.linalg.internal.LocalSolvers;
import dev.tartan.linalg.internal.LocalSpectra;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** The operations on a square matrix that fits on one rank. */
public final class SquareMatrices {
  /** The eigenpairs. */
  public record Eigh(Value values, Value vectors) {}

  private SquareMatrices() {}

  public static Eigh eigh(Value a) {
    Operands.requireSquare(a, "eigh");
    return eigenpairs(List.of(a), Operands.resultType(a));
  }

  public static Eigh eigh(Value a, Value b) {
    Operands.requireSquare(a, "eigh");
    if (!Arrays.equals(a.shape(), b.shape())) {
      throw new IllegalArgumentException(
          "eigh needs two matrices of one shape, not %s and %s"
              .formatted(Axes.format(a.shape()), Axes.format(b.shape())));
    }
    return eigenpairs(List.of(a, b), Operands.resultType(a, b));
  }

  private static Eigh eigenpairs(List<Value> matrices, DType result) {
    List<Value> pairs =
        OnRankZero.run("eigh", Operands.workingType(result), matrices, 2, LocalSpectra::eigh);
    return new Eigh(pairs.get(0).astype(result.realType()), pairs.get(1).astype(result));
  }

  public static Value cholesky(Value a) {
    return ofOneMatrix("cholesky", a, LocalSolvers::cholesky);
  }

  public static Value inv(Value a) {
    return ofOneMatrix("inv", a, LocalSolvers::inv);
  }

  public static Value det(Value a) {
    return ofOneMatrix("det", a, LocalSolvers::det);
  }

  public static Value solve(Value a, Value b) {
    Operands.requireSquare(a, "solve");
    Operands.requireRightSide(a, b, "solve");
    DType result = Operands.resultType(a, b);
    Value columns = b.ndim() == 1 ? b.reshape(b.extent(0), 1) : b;
    return OnRankZero.run(
            "solve",
            Operands.workingType(result),
            List.of(a, columns),
            1,
            both -> List.of(LocalSolvers.solve(both.get(0), both.get(1))))
        .getFirst()
        .reshape(b.shape())
        .astype(result);
  }

  private static Value ofOneMatrix(
      String operation, Value a, Function<Lapack.Matrix, Strided> routine) {
    Operands.requireSquare(a, operation);
    DType result = Operands.resultType(a);
    return OnRankZero.run(
            operation,
            Operands.workingType(result),
            List.of(a),
            1,
            only -> List.of(routine.apply(only.getFirst())))
        .getFirst()
        .astype(result);
  }
}
