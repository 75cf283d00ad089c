package dev.tartan.linalg;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.linalg.Matrices.adjoint;
import static dev.tartan.linalg.Matrices.assertClose;
import static dev.tartan.linalg.Matrices.assertOrthonormalColumns;
import static dev.tartan.linalg.Matrices.diagonal;
import static dev.tartan.linalg.Matrices.product;
import static dev.tartan.linalg.Matrices.whole;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Linalg;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.fixtures.Spreads;
import dev.tartan.layout.Distribution;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TallMatricesTest {
  private static final long[][] SHAPES = {{40, 5}, {9, 7}, {5, 5}, {3, 11}, {2, 1}, {0, 3}, {4, 0}};

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void factorsRebuildTheMatrixAndIgnoreItsDistribution(int ranks) {
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(1);
          for (long[] shape : SHAPES) {
            for (DType dtype : List.of(FLOAT64, COMPLEX128)) {
              NdArray a = Matrices.random(random, dtype, shape);
              Tensor alone = World.local().of(a);
              for (Distribution spread : Spreads.of(ranks, shape)) {
                Tensor placed = Spreads.place(world, a, spread);
                assertClose(whole(Linalg.qr(alone).q()), whole(checkedQr(a, placed).q()), 1e-12);
                assertClose(whole(Linalg.svd(alone).u()), whole(checkedSvd(a, placed).u()), 1e-11);
              }
            }
          }
        });
  }

  private static Linalg.Qr checkedQr(NdArray a, Tensor placed) {
    Linalg.Qr qr = Linalg.qr(placed);
    NdArray r = qr.r().local();
    assertOrthonormalColumns(whole(qr.q()));
    assertClose(a, product(whole(qr.q()), r), 1e-13);
    for (int row = 0; row < r.extent(0); row++) {
      assertTrue(r.real().getDouble(row, row) >= 0);
      assertClose(NdArray.zeros(FLOAT64, row), r.select(0, row).slice(0, 0, row), 0);
    }
    return qr;
  }

  private static Linalg.Svd checkedSvd(NdArray a, Tensor placed) {
    Linalg.Svd svd = Linalg.svd(placed);
    assertOrthonormalColumns(whole(svd.u()));
    assertOrthonormalColumns(adjoint(whole(svd.vh())));
    assertClose(
        a,
        product(product(whole(svd.u()), diagonal(svd.s().toDoubleArray())), whole(svd.vh())),
        1e-13);
    return svd;
  }

  /** Columns of the sine transform are orthonormal, so the singular values are the given ones. */
  private static NdArray withSingularValues(int rows, double... values) {
    return product(
            product(sines(rows, values.length), diagonal(values)),
            sines(values.length, values.length))
        .real();
  }

  private static NdArray sines(int rows, int columns) {
    double angle = Math.PI / (rows + 1);
    return NdArray.of(
        IntStream.range(0, rows * columns)
            .mapToDouble(
                at ->
                    Math.sqrt(2.0 / (rows + 1))
                        * Math.sin(
                            angle * ((at / columns + 1L) * (at % columns + 1) % (2 * rows + 2))))
            .toArray(),
        rows,
        columns);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 7, 18})
  void illConditionedAndDeficientMatricesKeepTheBounds(int ranks) {
    double[][] spectra = {{1, 1e-3, 1e-6, 1e-9, 1e-12, 1e-15}, {2, 2, 1, 0, 0, 0}, {0, 0, 0}};
    World.run(
        ranks,
        world -> {
          for (double[] values : spectra) {
            NdArray a = withSingularValues(200, values);
            Tensor placed = world.split(0).of(a);
            assertEquals(placed.distribution(), checkedQr(a, placed).q().distribution());
            assertArrayEquals(values, checkedSvd(a, placed).s().toDoubleArray(), 1e-14);
          }
        });
  }

  @Test
  void aShardOfManyBlocks() {
    NdArray a = withSingularValues(30_011, 3, 1, 1e-8, 0);
    checkedQr(a, World.local().of(a));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 7})
  void pseudoinverseAndLeastSquaresMatchTheirClosedForms(int ranks) {
    NdArray a = withSingularValues(50, 4, 2, 1e-3, 0);
    NdArray inverse = withSingularValues(50, 0.25, 0.5, 1e3, 0).transpose();
    World.run(
        ranks,
        world -> {
          SplittableRandom random = new SplittableRandom(2);
          NdArray b = Matrices.random(random, COMPLEX128, 50, 2);
          Tensor placed = Spreads.random(world, a, random);
          assertClose(inverse, whole(Linalg.pinv(placed)), 1e-8);
          assertClose(inverse.transpose(), whole(Linalg.pinv(placed.transpose())), 1e-8);
          assertClose(
              product(inverse, b),
              whole(Linalg.lstsq(placed, Spreads.random(world, b, random))),
              1e-7);
          assertClose(
              product(inverse, b).select(1, 0),
              whole(Linalg.lstsq(placed, world.of(b.select(1, 0)))),
              1e-7);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 4})
  void randomizedSvdFindsTheLeadingValues(int ranks) {
    double[] values = IntStream.range(0, 40).mapToDouble(i -> Math.pow(0.6, i)).toArray();
    NdArray a = withSingularValues(120, values);
    double[] leading = Arrays.copyOf(values, 5);
    NdArray best = withSingularValues(120, Arrays.copyOf(leading, 40));
    World.run(
        ranks,
        world -> {
          for (Tensor placed : List.of(world.split(1).of(a), world.split(0).of(a).toSparse())) {
            Linalg.Svd svd = Linalg.randomizedSvd(placed, 5, 7);
            assertArrayEquals(leading, svd.s().toDoubleArray(), 1e-13);
            assertOrthonormalColumns(whole(svd.u()));
            assertClose(
                best, product(product(whole(svd.u()), diagonal(leading)), whole(svd.vh())), 1e-12);
          }
        });
  }

  @Test
  void singlePrecisionStaysAndIntegersWiden() {
    Tensor a = World.local().arange(12).reshape(6, 2);
    assertEquals(FLOAT64, Linalg.qr(a).q().dtype());
    assertEquals(FLOAT32, Linalg.svd(a.astype(FLOAT32)).u().dtype());
    assertEquals(FLOAT32, Linalg.svd(a.astype(DType.COMPLEX64)).s().dtype());
  }
}
