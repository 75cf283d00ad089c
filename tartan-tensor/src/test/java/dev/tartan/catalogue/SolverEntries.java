package dev.tartan.catalogue;

import static dev.tartan.Krylov.Which.LARGEST;
import static dev.tartan.Krylov.Which.SMALLEST;
import static dev.tartan.catalogue.Operand.MATRIX;
import static dev.tartan.catalogue.Operand.ROW;
import static dev.tartan.catalogue.Operand.SQUARE;
import static dev.tartan.catalogue.Operand.VECTOR;
import static dev.tartan.catalogue.Operation.op;

import dev.tartan.Fft;
import dev.tartan.Krylov;
import dev.tartan.Linalg;
import dev.tartan.SolverOption;
import dev.tartan.Sparse;
import dev.tartan.Tensor;
import java.util.List;
import java.util.stream.Stream;

/** Iterative methods, sparse assembly, and the rest of the array API standard's extensions. */
final class SolverEntries {
  private static final long[] OFFSETS = {0, -1};

  static final List<Operation> ALL =
      Stream.concat(
              Stream.of(
                      op(
                          "Krylov.cg from a start",
                          SQUARE,
                          ROW,
                          (a, b) -> Krylov.cg(a, b, 0, 1, SolverOption.start(b)).x()),
                      op(
                          "Krylov.cg function with options",
                          SQUARE,
                          ROW,
                          (a, b) -> Krylov.cg(a::matmul, b, 0, 1, SolverOption.start(b)).x()),
                      op(
                          "Krylov.minres",
                          SQUARE,
                          ROW,
                          (a, b) -> reached(Krylov.minres(a, b, 0, 2))),
                      op(
                          "Krylov.minres function",
                          SQUARE,
                          ROW,
                          (a, b) -> reached(Krylov.minres(a::matmul, b, 0, 2))),
                      op("Krylov.gmres", SQUARE, ROW, (a, b) -> reached(Krylov.gmres(a, b, 0, 2))),
                      op(
                          "Krylov.gmres function",
                          SQUARE,
                          ROW,
                          (a, b) -> reached(Krylov.gmres(a::matmul, b, 0, 2))),
                      op(
                          "Krylov.bicgstab",
                          SQUARE,
                          ROW,
                          (a, b) -> reached(Krylov.bicgstab(a, b, 0, 1))),
                      op(
                          "Krylov.bicgstab function",
                          SQUARE,
                          ROW,
                          (a, b) -> reached(Krylov.bicgstab(a::matmul, b, 0, 1))),
                      op("Krylov.lsqr", SQUARE, ROW, (a, b) -> reached(Krylov.lsqr(a, b, 0, 2))),
                      op(
                          "Krylov.lsqr function",
                          SQUARE,
                          ROW,
                          (a, b) -> reached(Krylov.lsqr(a::matmul, a::matmul, b, 0, 2))),
                      op("Krylov.jacobi", SQUARE, ROW, (a, b) -> Krylov.jacobi(a).apply(b)),
                      op(
                              "Krylov.blockJacobi",
                              SQUARE,
                              ROW,
                              (a, b) -> Krylov.blockJacobi(a).apply(b))
                          .showsLayout(),
                      op("Krylov.eigsh", SQUARE, a -> Krylov.eigsh(a, 2, LARGEST, 0, 9).values()),
                      op(
                          "Krylov.eigsh function",
                          SQUARE,
                          ROW,
                          (a, v) -> Krylov.eigsh(a::matmul, v, 1, SMALLEST, 0, 9).values()),
                      op("Krylov.lobpcg", SQUARE, a -> Krylov.lobpcg(a, 2, LARGEST, 0, 1).values()),
                      op(
                          "Krylov.lobpcg function",
                          SQUARE,
                          ROW,
                          (a, v) -> Krylov.lobpcg(a::matmul, v, 2, SMALLEST, 0, 1).values()),
                      op("Krylov.svds", SQUARE, a -> Krylov.svds(a, 2, 0, 9).s()),
                      op(
                          "Krylov.svds function",
                          SQUARE,
                          ROW,
                          (a, v) -> Krylov.svds(a::matmul, a::matmul, v, 1, 0, 9).s()),
                      op(
                          "Krylov.expmMultiply",
                          SQUARE,
                          ROW,
                          (a, b) -> Krylov.expmMultiply(a, b, 0.1)),
                      op(
                          "Krylov.expmMultiply function",
                          SQUARE,
                          ROW,
                          (a, b) -> Krylov.expmMultiply(a::matmul, b, 0.1)))
                  .map(Operation::multiplies),
              Stream.of(
                  op("SolverOption.start", x -> SolverOption.start(x)),
                  op("SolverOption.preconditioner", SQUARE, a -> SolverOption.preconditioner(a)),
                  op(
                      "SolverOption.preconditioner function",
                      a -> SolverOption.preconditioner(a::matmul)),
                  op("SolverOption.mass", SQUARE, a -> SolverOption.mass(a)),
                  op("SolverOption.mass function", a -> SolverOption.mass(a::matmul)),
                  op("SolverOption.subspace", _ -> SolverOption.subspace(3)),
                  op("SolverOption.callback", _ -> SolverOption.callback((_, _) -> {})),
                  op("SolverOption.toString", _ -> SolverOption.subspace(3).toString()),
                  op(
                      "Sparse.diags",
                      VECTOR,
                      ROW,
                      (x, y) -> Sparse.diags(List.of(x, y), OFFSETS, 5, 6)),
                  op(
                      "Sparse.diags of numbers",
                      x -> Sparse.diags(x.world(), new double[] {2, -1}, OFFSETS, 4, 3)),
                  op(
                          "Linalg.cross",
                          MATRIX,
                          ROW,
                          (x, y) -> Linalg.cross(x.get(":, 1:"), y.get(":3")))
                      .multiplies(),
                  op("Linalg.completeQr", x -> Linalg.completeQr(x)),
                  op("Linalg.fullSvd", x -> Linalg.fullSvd(x)),
                  op("Linalg.pinv tolerance", x -> Linalg.pinv(x, 0.3)),
                  op("Fft.hfft", x -> Fft.hfft(x, 7)),
                  op("Fft.ihfft", x -> Fft.ihfft(x)),
                  op("Fft.ihfft padded", x -> Fft.ihfft(x, 7))))
          .toList();

  private SolverEntries() {}

  /** The residual is a double, but has only the digits of x, so it is compared in x's precision. */
  static List<Object> reached(Krylov.Solution found) {
    Tensor x = found.x();
    Tensor residual = x.world().scalar(found.residual()).astype(x.dtype().realType());
    return List.of(x, found.steps(), residual, found.converged());
  }
}
