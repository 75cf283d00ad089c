package dev.tartan.internal.linalg;

import dev.tartan.Linalg.Eigh;
import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import dev.tartan.array.internal.Strided;
import dev.tartan.linalg.internal.Lapack;
import dev.tartan.linalg.internal.LocalSolvers;
import dev.tartan.linalg.internal.LocalSpectra;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** The operations on a square matrix that fits on one rank. */
public final class SquareMatrices {
  private SquareMatrices() {}

  public static Eigh eigh(Tensor a) {
    Operands.requireSquare(a, "eigh");
    return eigenpairs(List.of(a), Operands.resultType(a));
  }

  public static Eigh eigh(Tensor a, Tensor b) {
    Operands.requireSquare(a, "eigh");
    if (!Arrays.equals(a.shape(), b.shape())) {
      throw new IllegalArgumentException(
          "eigh needs two matrices of one shape, not %s and %s"
              .formatted(Axes.format(a.shape()), Axes.format(b.shape())));
    }
    return eigenpairs(List.of(a, b), Operands.resultType(a, b));
  }

  private static Eigh eigenpairs(List<Tensor> matrices, DType result) {
    List<Tensor> pairs =
        OnRankZero.run("eigh", Operands.workingType(result), matrices, 2, LocalSpectra::eigh);
    return new Eigh(pairs.get(0).astype(result.realType()), pairs.get(1).astype(result));
  }

  public static Tensor cholesky(Tensor a) {
    return ofOneMatrix("cholesky", a, LocalSolvers::cholesky);
  }

  public static Tensor inv(Tensor a) {
    return ofOneMatrix("inv", a, LocalSolvers::inv);
  }

  public static Tensor det(Tensor a) {
    return ofOneMatrix("det", a, LocalSolvers::det);
  }

  public static Tensor solve(Tensor a, Tensor b) {
    Operands.requireSquare(a, "solve");
    Operands.requireRightSide(a, b, "solve");
    DType result = Operands.resultType(a, b);
    Tensor columns = b.ndim() == 1 ? b.reshape(b.extent(0), 1) : b;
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

  private static Tensor ofOneMatrix(
      String operation, Tensor a, Function<Lapack.Matrix, Strided> routine) {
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
