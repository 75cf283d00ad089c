package dev.tartan.array.internal.contract;

import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.COMPLEX64;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT16;
import static dev.tartan.array.DType.INT32;
import static dev.tartan.array.DType.INT64;
import static dev.tartan.array.Semiring.PLUS_TIMES;

import dev.tartan.array.DType;
import dev.tartan.array.Semiring;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

final class ContractionPropertyTest {
  /** One for each engine and each kind of edge, at sizes that leave partial vectors and tiles. */
  static final List<ContractionCase> SHAPES =
      List.of(
          ContractionCase.of("ik,kj->ij", 19, 61, 33),
          ContractionCase.of("ki,jk->ij", 41, 29, 35),
          ContractionCase.of("bda,dc->cba", 21, 5, 11, 9),
          ContractionCase.of("dga,gbc->dcba", 20, 9, 3, 4, 7),
          ContractionCase.of("bik,bkj->bij", 5, 17, 18, 19),
          ContractionCase.of("ikb,kjb->ijb", 77, 3, 3, 3),
          ContractionCase.of("i,i->", 9001),
          ContractionCase.of("ij,j->i", 37, 83),
          ContractionCase.of("ij,i->j", 37, 83),
          ContractionCase.of("i,j->ij", 23, 101),
          ContractionCase.of("ij,ij->ij", 3, 1501),
          ContractionCase.of("ij,->i", 29, 75));

  static Stream<Semiring> semirings() {
    return Stream.concat(
        Semiring.builtIns().stream(), Stream.of(NaiveEinsum.MIN_MAX, NaiveEinsum.XOR_AND));
  }

  private static boolean defined(Semiring semiring, DType dtype) {
    if (semiring.equals(NaiveEinsum.XOR_AND)) {
      return dtype.isInteger();
    }
    return !dtype.isComplex() || semiring.equals(PLUS_TIMES) || semiring.equals(Semiring.OR_AND);
  }

  @ParameterizedTest
  @MethodSource("semirings")
  void everyEngineMatchesTheNaiveLoop(Semiring semiring) {
    Random random = new Random(1);
    for (DType dtype : List.of(FLOAT64, FLOAT32, INT64, INT32)) {
      for (ContractionCase shape : defined(semiring, dtype) ? SHAPES : List.<ContractionCase>of()) {
        shape.check(random, semiring, dtype, dtype, true);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("semirings")
  void randomSpecsLayoutsAndTypesMatchTheNaiveLoop(Semiring semiring) {
    Random random = new Random(semiring.name().hashCode());
    List<DType> types = Stream.of(DType.values()).filter(type -> defined(semiring, type)).toList();
    for (int i = 0; i < (semiring.equals(PLUS_TIMES) ? 400 : 80); i++) {
      DType a = types.get(random.nextInt(types.size()));
      DType b = random.nextInt(4) == 0 ? types.get(random.nextInt(types.size())) : a;
      ContractionCase.random(random, 30_000).check(random, semiring, a, b, false);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT64", "FLOAT32", "COMPLEX128", "COMPLEX64"})
  void plainAndLoopedProductsMatchInEveryTransposition(DType dtype) {
    Random random = new Random(2);
    for (String spec : List.of("ik,kj->ij", "ki,kj->ij", "ik,jk->ji", "ki,jk->ji")) {
      ContractionCase.of(spec, 33, 41, 37).check(random, PLUS_TIMES, dtype, dtype, true);
    }
    ContractionCase.of("ik,kj->ij", 5, 101, 97).check(random, PLUS_TIMES, dtype, dtype, true);
    ContractionCase.of("bik,bjk->ij", 3, 17, 19, 70).check(random, PLUS_TIMES, dtype, dtype, true);
    ContractionCase.of("ik,bkj->bij", 3, 17, 70, 19).check(random, PLUS_TIMES, dtype, dtype, true);
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT64", "FLOAT32"})
  void theJavaEnginesTakeWhatOpenBlasWould(DType dtype) {
    Random random = new Random(10);
    for (ContractionCase shape : SHAPES) {
      shape.checkEngine(random, dtype, true, LoopNest::of);
      shape.checkEngine(random, dtype, true, PackedProduct::of);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT64", "FLOAT32", "COMPLEX128", "COMPLEX64"})
  void smallProductsMatchWhenTheirRouteIsReused(DType dtype) {
    Random random = new Random(11);
    for (int i = 0; i < 100; i++) {
      ContractionCase shape = ContractionCase.random(random, 4000);
      for (boolean plain : new boolean[] {true, true, false}) {
        shape.check(random, PLUS_TIMES, dtype, dtype, plain);
      }
    }
  }

  @Test
  void jobsThatSpanSeveralBlocksAndThreads() {
    Random random = new Random(3);
    ContractionCase.of("ik,kj->ij", 21, 333, 700).check(random, PLUS_TIMES, INT64, INT64, true);
    ContractionCase.of("abcd,ebad->ce", 13, 14, 23, 37, 26)
        .check(random, PLUS_TIMES, FLOAT64, FLOAT64, true);
    ContractionCase.of("ik,kj->ij", 9, 1100, 150)
        .check(random, NaiveEinsum.MIN_MAX, FLOAT64, FLOAT64, true);
    ContractionCase.of("i,i->", 300_001).check(random, Semiring.MIN_PLUS, FLOAT32, FLOAT32, true);
    ContractionCase.of("ij,ji->ij", 411, 397).check(random, PLUS_TIMES, FLOAT64, FLOAT64, true);
  }

  @Test
  void largeOperandsAreConvertedBlockByBlock() {
    Random random = new Random(4);
    ContractionCase.of("ij,j->i", 700, 801).check(random, PLUS_TIMES, INT16, INT16, true);
    ContractionCase.of("i,i->i", 530_001).check(random, PLUS_TIMES, COMPLEX64, COMPLEX128, true);
  }
}
