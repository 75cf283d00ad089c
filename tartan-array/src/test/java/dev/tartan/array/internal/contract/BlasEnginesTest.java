package dev.tartan.array.internal.contract;

import static dev.tartan.array.Semiring.PLUS_TIMES;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.DType;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Parallel;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.blas.Gemm;
import dev.tartan.array.internal.blas.OpenBlas;
import dev.tartan.array.internal.blas.Product;
import dev.tartan.testkit.Prerequisite;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The routes into OpenBLAS, also on jobs for which they would not be chosen. */
final class BlasEnginesTest {
  @BeforeEach
  void requireOpenBlas() {
    Prerequisite.require(OpenBlas.isAvailable(), "OpenBLAS is " + OpenBlas.describe());
  }

  @Test
  void blockedProductsTakeAnyJob() {
    Random random = new Random(6);
    DType[] types = {DType.FLOAT64, DType.FLOAT32, DType.COMPLEX128, DType.COMPLEX64};
    for (int i = 0; i < 160; i++) {
      ContractionCase.random(random, 20_000)
          .checkEngine(random, types[i % types.length], i % 3 == 0, BlockedBlasProduct::of);
    }
  }

  @Test
  void blockedProductsSpanRaggedBlocksAlongEveryGroup() {
    Random random = new Random(7);
    for (ContractionCase shape :
        new ContractionCase[] {
          ContractionCase.of("aeb,dec->cadb", 19, 17, 13, 21, 3),
          ContractionCase.of("abc,cbd->da", 2, 401, 331, 2),
          ContractionCase.of("ab,bc->ac", 300, 3, 290)
        }) {
      shape.checkEngine(random, DType.FLOAT64, true, BlockedBlasProduct::of);
      shape.checkEngine(random, DType.FLOAT64, false, BlockedBlasProduct::of);
    }
  }

  @Test
  void thinAndShallowProductsAreCutIntoSmallCalls() {
    Random random = new Random(10);
    for (ContractionCase shape :
        List.of(
            ContractionCase.of("ab,bc->ac", 1201, 50, 21),
            ContractionCase.of("ab,bc->ac", 21, 50, 1201),
            ContractionCase.of("ab,cb->ac", 1201, 50, 21),
            ContractionCase.of("ab,cb->ac", 401, 7, 443))) {
      shape.checkEngine(random, DType.FLOAT32, true, BlasProduct::find);
      shape.checkEngine(random, DType.FLOAT64, true, BlockedBlasProduct::of);
    }
  }

  @Test
  void callsCoverAProductWithRaggedEdges() {
    Random random = new Random(11);
    for (DType dtype : List.of(DType.FLOAT64, DType.COMPLEX64, DType.FLOAT32, DType.COMPLEX128)) {
      var a = new Gemm.Matrix(23, 17, 1, 23);
      var b = new Gemm.Matrix(17, 29, 29, 1);
      Product calls = new Calls(10, 8, 5, false).over(dtype, a, b, 29);
      ContractionCase.of("ba,bc->ac", 23, 17, 29)
          .checkEngine(random, dtype, true, job -> new BlasProduct(job, calls, List.of(), 0));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "50000, 50000, 50000",
    "100, 100, 2000000000",
    "2000000000, 3, 500",
    "9000, 9000, 100"
  })
  void noCallIsLong(long m, long n, long k) {
    Calls calls = Calls.of(DType.FLOAT64, m, n, k, false);
    long work = calls.height() * calls.width() * calls.depth();
    assertTrue(work > 0 && work < 7e9, calls.toString());
  }

  @Test
  void matrixVectorProductsTakeEitherTranspositionAndStridedVectors() {
    Random random = new Random(9);
    for (String spec : List.of("bij,bj->bi", "bi,bij->bj", "bij,jb->ib", "bij,ib->j")) {
      for (DType dtype : List.of(DType.FLOAT64, DType.FLOAT32, DType.FLOAT64, DType.FLOAT32)) {
        ContractionCase.of(spec, 3, 19, 37).checkEngine(random, dtype, true, BlasProduct::find);
      }
    }
  }

  @Test
  void matrixVectorProductsOverwriteNan() {
    try (MemoryScope _ = MemoryScope.open()) {
      for (DType dtype : List.of(DType.FLOAT64, DType.FLOAT32)) {
        Strided a = Strided.scalar(dtype, 2.0).broadcastTo(99, 99).copy();
        Strided out = Strided.empty(dtype, 99);
        for (int[] labels : new int[][] {{0, 1}, {1, 0}}) {
          out.fill(Double.NaN);
          Strided x = a.select(0, 0);
          Contraction.contract(a, labels, x, new int[] {1}, out, new int[] {0}, PLUS_TIMES, false);
          for (int i = 0; i < 99; i++) {
            assertEquals(4 * 99, out.getDouble(i));
          }
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"FLOAT64, 33, 40", "FLOAT32, 131, 130", "FLOAT64, 600, 9", "FLOAT64, 35, 3001"})
  void matrixTimesItsOwnTransposeIsWholeAndSymmetric(DType dtype, int side, int depth) {
    try (MemoryScope _ = MemoryScope.open()) {
      Random random = new Random(8);
      long[][] values = new long[side][];
      Strided rowMajor = Strided.empty(dtype, side, depth);
      for (int i = 0; i < side; i++) {
        values[i] = random.longs(depth, -5, 6).toArray();
        for (int k = 0; k < depth; k++) {
          rowMajor.setLong(values[i][k], i, k);
        }
      }
      Strided out = gram(rowMajor, "ij", 2);
      for (int i = 0; i < side; i++) {
        for (int j = 0; j < side; j++) {
          long sum = 0;
          for (int k = 0; k < depth; k++) {
            sum += values[i][k] * values[j][k];
          }
          assertEquals(sum, out.getLong(i, j));
        }
      }
      Strided columnMajor = rowMajor.transpose().copy().transpose();
      assertArrayEquals(NaiveEinsum.read(out), NaiveEinsum.read(gram(columnMajor, "ji", 2)));
      assertArrayEquals(NaiveEinsum.read(out), NaiveEinsum.read(gram(rowMajor, "ji", 1)));
    }
  }

  private static Strided gram(Strided a, String output, int threads) {
    Strided out = Strided.empty(a.dtype(), a.extent(0), a.extent(0));
    out.fill(Double.NaN);
    int[] left = ContractionCase.labels("ik");
    int[] right = ContractionCase.labels("jk");
    try (Parallel.Budget _ = Parallel.limit(threads)) {
      Contraction.contract(
          a, left, a, right, out, ContractionCase.labels(output), PLUS_TIMES, false);
    }
    return out;
  }
}
