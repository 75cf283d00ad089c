package dev.tartan.catalogue;

import static dev.tartan.catalogue.Operand.COLUMN;
import static dev.tartan.catalogue.Operand.CUBE;
import static dev.tartan.catalogue.Operand.EMPTY;
import static dev.tartan.catalogue.Operand.MASK;
import static dev.tartan.catalogue.Operand.MATRIX;
import static dev.tartan.catalogue.Operand.ROW;
import static dev.tartan.catalogue.Operand.SQUARE;
import static dev.tartan.catalogue.Operand.VECTOR;
import static dev.tartan.catalogue.Operand.WIDE;
import static dev.tartan.catalogue.Operation.op;

import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Fft;
import dev.tartan.Krylov;
import dev.tartan.Linalg;
import dev.tartan.Linalg.MatrixNorm;
import dev.tartan.Stencil;
import dev.tartan.Tensor;
import dev.tartan.array.Semiring;
import java.util.List;

/** Contractions, linear algebra, transforms and stencils. An einsum alone is evaluated. */
final class AlgebraEntries {
  private static final int[] FIRST = {0};

  static final List<Operation> ALL =
      List.of(
          op("Einsum.of", MATRIX, WIDE, AlgebraEntries::product).multiplies(),
          op(
                  "Einsum.of chain",
                  VECTOR,
                  MATRIX,
                  WIDE,
                  (x, y, z) -> Einsum.of("i,ij,jk", List.of(x, y, z)))
              .multiplies(),
          op(
                  "Einsum.of sampled",
                  MATRIX,
                  VECTOR,
                  ROW,
                  (x, y, z) -> Einsum.of("ij,i,j->ij", x, y, z))
              .multiplies(),
          op("Einsum.of diagonal", SQUARE, x -> Einsum.of("ii->i", x)),
          op("Einsum.of permutation", CUBE, x -> Einsum.of("ijk->kij", x)),
          op("Einsum.of sum", CUBE, x -> Einsum.of("ijk->j", x)),
          op("Einsum.of empty", EMPTY, EMPTY, (x, y) -> Einsum.of("ki,kj", x, y)),
          op("Einsum.ofLabels", CUBE, x -> Einsum.ofLabels(List.of(List.of(7, 5, 6)), List.of(x))),
          op(
              "Einsum.ofLabels output",
              x -> Einsum.ofLabels(List.of(List.of(0, 1)), List.of(1), List.of(x))),
          op("Einsum.over min-plus", MATRIX, WIDE, (x, y) -> product(x, y).over(Semiring.MIN_PLUS))
              .multiplies(),
          op("Einsum.over max-plus", MATRIX, WIDE, (x, y) -> product(x, y).over(Semiring.MAX_PLUS))
              .multiplies(),
          op("Einsum.over max-min", MATRIX, WIDE, (x, y) -> product(x, y).over(Semiring.MAX_MIN))
              .multiplies(),
          op("Einsum.over or-and", MATRIX, WIDE, (x, y) -> product(x, y).over(Semiring.OR_AND)),
          op("Einsum.plus", MATRIX, SQUARE, MATRIX, (x, y, c) -> product(x, y).plus(0.5, c))
              .multiplies(),
          op("Einsum.plus long", MATRIX, SQUARE, MATRIX, (x, y, c) -> product(x, y).plus(0, c))
              .multiplies(),
          op("Einsum.mask", MATRIX, SQUARE, MASK, (x, y, m) -> product(x, y).mask(m)).multiplies(),
          op(
                  "Einsum.maskComplement",
                  MATRIX,
                  SQUARE,
                  MATRIX,
                  (x, y, m) -> product(x, y).maskComplement(m))
              .multiplies(),
          op("Einsum.memory", MATRIX, WIDE, (x, y) -> product(x, y).memory(1 << 24)).multiplies(),
          op(
                  "Einsum.distributed",
                  MATRIX,
                  SQUARE,
                  (x, y) -> product(x, y).distributed(x.distribution()))
              .multiplies(),
          op("Einsum.sparseOutput", MATRIX, WIDE, (x, y) -> product(x, y).sparseOutput())
              .multiplies(),
          op("Einsum.denseOutput", MATRIX, WIDE, (x, y) -> product(x, y).denseOutput())
              .multiplies(),
          op("Einsum.plan", MATRIX, WIDE, (x, y) -> product(x, y).plan().toJson())
              .showsLayout()
              .showsStorage(),
          op("Einsum.evaluate", MATRIX, MATRIX, (x, y) -> Einsum.of("ij,ij", x, y).evaluate())
              .multiplies(),
          op("Linalg.tensordot", CUBE, WIDE, (x, y) -> Linalg.tensordot(x, y, 1)).multiplies(),
          op(
                  "Linalg.tensordot axes",
                  MATRIX,
                  MATRIX,
                  (x, y) -> Linalg.tensordot(x, y, FIRST, FIRST))
              .multiplies(),
          op("Linalg.dot", MATRIX, WIDE, Linalg::dot).multiplies(),
          op("Linalg.vecdot", MATRIX, ROW, Linalg::vecdot).multiplies(),
          op("Linalg.outer", VECTOR, ROW, Linalg::outer).multiplies(),
          op("Linalg.kron", COLUMN, WIDE, Linalg::kron).multiplies(),
          op("Linalg.trace", CUBE, Linalg::trace),
          op("Linalg.matrixTranspose", CUBE, Linalg::matrixTranspose),
          op("Linalg.norm", x -> Linalg.norm(x)),
          op("Linalg.norm axis 0", x -> Linalg.norm(x, 0)),
          op("Linalg.vectorNorm", x -> Linalg.vectorNorm(x, 3, 0)),
          op("Linalg.vectorNorm 0", x -> Linalg.vectorNorm(x, 0, 1)),
          op("Linalg.vectorNorm 1", x -> Linalg.vectorNorm(x, 1)),
          op("Linalg.vectorNorm negative", x -> Linalg.vectorNorm(x, -2, 1)),
          op("Linalg.vectorNorm infinity", x -> Linalg.vectorNorm(x, Double.POSITIVE_INFINITY, 1)),
          op("Linalg.matrixNorm", CUBE, x -> Linalg.matrixNorm(x, MatrixNorm.FROBENIUS)),
          op("Linalg.matrixNorm one", x -> Linalg.matrixNorm(x, MatrixNorm.ONE)),
          op("Linalg.matrixNorm infinity", x -> Linalg.matrixNorm(x, MatrixNorm.INFINITY)),
          op("Linalg.matrixNorm spectral", x -> Linalg.matrixNorm(x, MatrixNorm.SPECTRAL)),
          op("Linalg.matrixNorm nuclear", x -> Linalg.matrixNorm(x, MatrixNorm.NUCLEAR)),
          op("Linalg.qr", Linalg::qr),
          op("Linalg.qr wide", WIDE, Linalg::qr),
          op("Linalg.svd", x -> withoutSigns(Linalg.svd(x))),
          op("Linalg.svd wide", WIDE, x -> withoutSigns(Linalg.svd(x))),
          op("Linalg.randomizedSvd", SQUARE, x -> withoutSigns(Linalg.randomizedSvd(x, 2, 1))),
          op("Linalg.lstsq", MATRIX, VECTOR, Linalg::lstsq),
          op("Linalg.pinv", Linalg::pinv),
          op("Linalg.eigh", SQUARE, Linalg::eigh),
          op("Linalg.eigh generalized", SQUARE, SQUARE, Linalg::eigh),
          op("Linalg.cholesky", SQUARE, Linalg::cholesky),
          op("Linalg.solve", SQUARE, WIDE, Linalg::solve),
          op("Linalg.inv", SQUARE, Linalg::inv),
          op("Linalg.det", SQUARE, Linalg::det),
          op("Linalg.slogdet", SQUARE, Linalg::slogdet),
          op("Linalg.svdvals", CUBE, Linalg::svdvals),
          op("Linalg.truncatedSvd", x -> withoutSigns(Linalg.truncatedSvd(x, 2))),
          op("Linalg.truncatedSvd by weight", x -> withoutSigns(Linalg.truncatedSvd(x, 3, 0.1))),
          op("Linalg.eighSubset", SQUARE, x -> Linalg.eighSubset(x, 1, 3)),
          op(
              "Linalg.eighSubset generalized",
              SQUARE,
              SQUARE,
              (a, b) -> Linalg.eighSubset(a, b, 0, 1)),
          op("Linalg.eigvalsh", SQUARE, x -> Linalg.eigvalsh(x)),
          op("Linalg.eigvalsh generalized", SQUARE, SQUARE, (a, b) -> Linalg.eigvalsh(a, b)),
          op("Linalg.eig", SQUARE, Linalg::eig),
          op("Linalg.eigvals", SQUARE, Linalg::eigvals),
          op("Linalg.choSolve", SQUARE, WIDE, Linalg::choSolve),
          op("Linalg.luFactor", SQUARE, Linalg::luFactor),
          op("Linalg.luSolve", SQUARE, WIDE, (a, b) -> Linalg.luSolve(Linalg.luFactor(a), b)),
          op("Linalg.solveTriangular", SQUARE, WIDE, (a, b) -> Linalg.solveTriangular(a, b, true)),
          op(
              "Linalg.solveTriangular unit",
              SQUARE,
              ROW,
              (a, b) -> Linalg.solveTriangular(a, b, false, true)),
          op("Linalg.cond", SQUARE, x -> Linalg.cond(x)),
          op("Linalg.cond one", SQUARE, x -> Linalg.cond(x, MatrixNorm.ONE)),
          op("Linalg.matrixRank", x -> Linalg.matrixRank(x)),
          op("Linalg.matrixRank tolerance", x -> Linalg.matrixRank(x, 2)),
          op("Linalg.matrixPower", SQUARE, x -> Linalg.matrixPower(x, 3)).multiplies(),
          op("Linalg.matrixPower 0", SQUARE, x -> Linalg.matrixPower(x, 0)),
          op("Linalg.expm", SQUARE, Linalg::expm),
          op("Krylov.cg", SQUARE, ROW, (a, b) -> SolverEntries.reached(Krylov.cg(a, b, 0, 2)))
              .multiplies(),
          op(
                  "Krylov.cg function",
                  SQUARE,
                  ROW,
                  (a, b) -> SolverEntries.reached(Krylov.cg(a::matmul, b, 0, 2)))
              .multiplies(),
          op("Krylov.lanczos", SQUARE, ROW, (a, v) -> Krylov.lanczos(a, v, 2)).multiplies(),
          op("Krylov.lanczos function", SQUARE, ROW, (a, v) -> Krylov.lanczos(a::matmul, v, 2))
              .multiplies(),
          op("Fft.fft", Fft::fft),
          op("Fft.fft vector", VECTOR, Fft::fft),
          op("Fft.ifft", Fft::ifft),
          op("Fft.rfft", Fft::rfft),
          op("Fft.fft padded", x -> Fft.fft(x, 6)),
          op("Fft.ifft cropped", x -> Fft.ifft(x, 3)),
          op("Fft.rfft padded", x -> Fft.rfft(x, 7)),
          op("Fft.irfft", x -> Fft.irfft(x, 7)),
          op("Fft.fftn", CUBE, x -> Fft.fftn(x)),
          op("Fft.ifftn", x -> Fft.ifftn(x, 0)),
          op("Fft.rfftn", x -> Fft.rfftn(x)),
          op("Fft.irfftn", x -> Fft.irfftn(x, 6)),
          op("Stencil.of", _ -> stencil()),
          op("Stencil.periodic", _ -> stencil().periodic(0)),
          op("Stencil.apply", x -> stencil().periodic().apply(x)));

  private AlgebraEntries() {}

  private static Einsum product(Tensor x, Tensor y) {
    return Einsum.of("ik,kj->ij", x, y);
  }

  private static Stencil stencil() {
    return Stencil.of(new double[] {1, 2, 0, 3, -4, 5, 0, 6, 7}, 3, 3);
  }

  /** The sign of a singular vector is arbitrary. */
  private static List<Tensor> withoutSigns(Linalg.Svd svd) {
    return List.of(Elementwise.abs(svd.u()), svd.s(), Elementwise.abs(svd.vh()));
  }
}
