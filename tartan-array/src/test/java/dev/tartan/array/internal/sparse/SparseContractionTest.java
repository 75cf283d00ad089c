package dev.tartan.array.internal.sparse;

import static dev.tartan.array.DType.BOOL;
import static dev.tartan.array.DType.COMPLEX128;
import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT16;
import static dev.tartan.array.DType.INT32;
import static dev.tartan.array.DType.INT64;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.Semiring;
import dev.tartan.array.internal.SemiringOps;
import dev.tartan.array.internal.Strided;
import dev.tartan.array.internal.sparse.NaiveProduct.Operand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SparseContractionTest {
  private static final int DENSE = -1;

  private final Random random = new Random(1);
  private final List<Term> terms = new ArrayList<>();
  private final List<Operand> operands = new ArrayList<>();

  @Test
  void randomContractionsEqualANaiveJoin() {
    for (int round = 0; round < 1200; round++) {
      terms.clear();
      operands.clear();
      NaiveProduct naive = NaiveProduct.ALL.get(round % NaiveProduct.ALL.size());
      DType dtype = List.of(FLOAT64, FLOAT32, INT64, INT32, INT16).get(random.nextInt(5));
      dtype = naive.semiring().name().equals("xor-and") ? INT32 : dtype;
      long[] extents = random.longs(4, round % 10 == 0 ? 0 : 1, 5).toArray();
      for (int t = random.nextInt(4); t >= 0; t--) {
        int[] labels = random.ints(random.nextInt(4), 0, extents.length).toArray();
        add(labels, extents, random.nextInt(3) == 0 ? DENSE : random.nextInt(20), dtype);
      }
      List<Integer> used = new ArrayList<>(boxed(SparseContraction.labelsOf(terms)));
      Collections.shuffle(used, random);
      int[] output = used.stream().limit(random.nextInt(4)).mapToInt(label -> label).toArray();
      check(naive, dtype, output, extents, random.nextInt(3) == 0);
    }
  }

  @Test
  void aNarrowIntegersInfinityStaysInfiniteWhenWidened() {
    Strided narrow = Strided.of(NdArray.of(new int[] {Integer.MAX_VALUE, 3}));
    Term ones = Term.of(SparseBlocks.fromDense(Strided.zeros(INT64, 2), Scalar.of(INT64, 1)), 0);
    for (Term term :
        List.of(
            Term.of(narrow, 0), Term.of(SparseBlocks.fromDense(narrow, Scalar.zero(INT32)), 0))) {
      assertArrayEquals(
          new long[] {Long.MAX_VALUE, 3},
          SparseContraction.of(List.of(term, ones), new int[] {0}, Semiring.MIN_PLUS, INT64)
              .toDense()
              .toLongArray());
    }
  }

  /** Large enough for threads, SIMD tails, and rows and columns that must be renumbered. */
  @ParameterizedTest
  @CsvSource({
    "ab b, a, 40000 D, 3000 2000 0 0",
    "ab a, b, 40000 D, 3000 2000 0 0",
    "ab a b, '', 40000 D D, 3000 2000 0 0",
    "ab bc, ca, 2000 D, 300 200 37 0",
    "abc bd cd, ad, 2000 D D, 50 40 30 19",
    "ab ac cb, ab, 2000 D D, 300 200 21 0",
    "ab bc, ac, 8000 8000, 1500 1500 400000 0",
    "ab bc, ca, 4000 4000, 500 600 700 0",
    "ab cb, ac, 900 900, 4000000000000 30 5000000000000 0",
    "a ab, b, 5 40000, 5000 100000 0 0",
    "ab b, a, 40000 5, 100000 5000 0 0",
    "ab bc ac, '', 3000 3000 3000, 200 200 200 0",
    "ab bc ac, ac, 300 6000 3000, 200 400 20 0",
    "ab bc ca, a, 900 900 900, 30 5000000000000 30 0",
    "dab dbc, dac, 3000 3000, 30 30 30 30"
  })
  void kernelsEqualANaiveJoin(String inputs, String output, String counts, String extents) {
    long[] sizes = Arrays.stream(extents.split(" ", -1)).mapToLong(Long::parseLong).toArray();
    for (int t = 0; t < inputs.split(" ", -1).length; t++) {
      String count = counts.split(" ", -1)[t];
      add(
          labels(inputs.split(" ", -1)[t]),
          sizes,
          count.equals("D") ? DENSE : Integer.parseInt(count),
          FLOAT64);
    }
    check(NaiveProduct.PLUS_TIMES, FLOAT64, labels(output), sizes, false);
    check(NaiveProduct.ALL.get(1), FLOAT32, labels(output), sizes, false);
  }

  /** Bands, broken by stray and missing entries, give runs of {@link ShiftedRows} of any length. */
  @ParameterizedTest
  @CsvSource({"1500, 0, 1", "1500, 40, 1", "900, 90, 1", "900, 9, 5000000000"})
  void bandedProductsEqualANaiveJoin(long order, int faults, long spacing) {
    long[] extents = {order, order * spacing, order * spacing};
    for (String labels : List.of("ab", "bc")) {
      long[] shape = AxisLists.extents(extents, labels(labels));
      Map<List<Long>, Double> entries = EntryMaps.random(random, shape, faults);
      for (long row = 0; row < order; row++) {
        for (long column : new long[] {row - 30, row - 1, row, row + 2}) {
          if (column >= 0 && column < order && random.nextLong(4 * order) >= faults) {
            entries.put(
                List.of(row * (shape[0] / order), column * spacing), random.nextInt(4) + 1.0);
          }
        }
      }
      terms.add(Term.of(EntryMaps.block(entries, shape, INT32), labels(labels)));
      operands.add(new Operand(entries, boxed(labels(labels))));
    }
    check(NaiveProduct.PLUS_TIMES, INT32, labels("ac"), extents, false);
    check(NaiveProduct.ALL.get(1), FLOAT32, labels("ac"), extents, false);
  }

  @Test
  void simdLoopsAreRightAtEveryRunLength() {
    for (long length = 1; length <= 70; length++) {
      NaiveProduct naive = NaiveProduct.ALL.get((int) length % 5);
      for (DType dtype : List.of(FLOAT64, FLOAT32, INT64, INT32)) {
        long[] extents = {3, 4, length};
        terms.clear();
        operands.clear();
        add(labels("ab"), extents, 6, dtype);
        add(labels("bc"), extents, DENSE, dtype);
        check(naive, dtype, labels("ac"), extents, false);
        SimdRuns.WARMUPS.values().forEach(warmup -> warmup.force(true));
        check(naive, dtype, labels("ac"), extents, false);
        SimdRuns.WARMUPS.clear();
        add(labels("ac"), extents, DENSE, dtype);
        check(naive, dtype, labels("ab"), extents, false);
      }
    }
  }

  @Test
  void complexProductsHaveBothParts() {
    SparseBlock a = SparseBlocks.fromDense(complex(1, 2, 0, 0, 3, -1), Scalar.zero(COMPLEX128));
    Strided x = complex(2, 1, 5, 5, 0, 4);
    for (Term other :
        List.of(Term.of(x, 0), Term.of(SparseBlocks.fromDense(x, Scalar.zero(COMPLEX128)), 0))) {
      Strided dot = product(Semiring.PLUS_TIMES, COMPLEX128, Term.of(a, 0), other).toDense();
      assertEquals(new Scalar(COMPLEX128, 0, 4, 17), Scalar.of(dot));
    }
  }

  @Test
  void unstoredEntriesAnnihilateNaNButStoredZerosDoNot() {
    Term x = Term.of(Strided.of(NdArray.of(new double[] {Double.NaN, 2})), 0);
    long[] shape = {2};
    Term unstored = Term.of(EntryMaps.block(Map.of(List.of(1L), 3.0), shape, FLOAT64), 0);
    Term stored = Term.of(EntryMaps.block(Map.of(List.of(0L), 0.0), shape, FLOAT64), 0);
    assertEquals(6, product(Semiring.PLUS_TIMES, FLOAT64, unstored, x).toDense().getDouble());
    assertEquals(
        Double.NaN, product(Semiring.PLUS_TIMES, FLOAT64, stored, x).toDense().getDouble());
  }

  @Test
  void integerInfinitiesSaturate() {
    Term far = Term.of(Strided.of(NdArray.of(new long[] {Long.MAX_VALUE, Long.MAX_VALUE - 1})), 0);
    Map<List<Long>, Double> steps = Map.of(List.of(0L), -5.0, List.of(1L), 5.0);
    Term step = Term.of(EntryMaps.block(steps, new long[] {2}, INT64), 0);
    assertEquals(Long.MAX_VALUE, product(Semiring.MIN_PLUS, INT64, step, far).toDense().getLong());
  }

  @Test
  void extentsThatDisagreeAreRefused() {
    Term a = Term.of(SparseBlocks.empty(FLOAT64, 3), 0);
    Term b = Term.of(Strided.zeros(FLOAT64, 4), 0);
    Exception refusal =
        assertThrows(
            IllegalArgumentException.class, () -> product(Semiring.PLUS_TIMES, FLOAT64, a, b));
    assertTrue(refusal.getMessage().contains("[4]"), refusal.getMessage());
  }

  private static SparseContraction product(Semiring semiring, DType dtype, Term... terms) {
    return SparseContraction.of(List.of(terms), new int[0], semiring, dtype);
  }

  private static Strided complex(double... parts) {
    Strided pairs = Strided.of(NdArray.of(parts, parts.length / 2, 2));
    Strided array = Strided.empty(COMPLEX128, parts.length / 2);
    array.real().copyFrom(pairs.select(1, 0));
    array.imag().copyFrom(pairs.select(1, 1));
    return array;
  }

  private void add(int[] labels, long[] extents, int count, DType dtype) {
    long[] shape = AxisLists.extents(extents, labels);
    Map<List<Long>, Double> entries = EntryMaps.random(random, shape, count);
    if (count == DENSE) {
      EntryMaps.positions(shape).forEach(at -> entries.put(at, (double) random.nextInt(4)));
    }
    SparseBlock block = EntryMaps.block(entries, shape, dtype);
    terms.add(count == DENSE ? Term.of(columnMajor(block), labels) : Term.of(block, labels));
    operands.add(new Operand(entries, boxed(labels)));
  }

  private static Strided columnMajor(SparseBlock block) {
    return block.toDense(Scalar.zero(BOOL)).transpose().copy().transpose();
  }

  private void check(
      NaiveProduct naive, DType dtype, int[] output, long[] extents, boolean masked) {
    DType computed = SemiringOps.of(naive.semiring()).computeType(dtype);
    SparseContraction contraction = SparseContraction.of(terms, output, naive.semiring(), computed);
    Map<List<Long>, Double> expected = new HashMap<>(naive.contract(operands, output));
    long[] shape = AxisLists.extents(extents, output);
    if (masked) {
      Map<List<Long>, Double> selected = EntryMaps.random(random, shape, 12);
      SparseBlock block = EntryMaps.block(selected, shape, FLOAT32);
      boolean complemented = random.nextBoolean();
      Term term =
          random.nextBoolean() ? Term.of(block, output) : Term.of(columnMajor(block), output);
      contraction = contraction.masked(new Mask(term, complemented));
      expected.keySet().removeIf(at -> (selected.getOrDefault(at, 0.0) != 0) == complemented);
    }
    String description = naive.semiring() + " " + terms + " -> " + Arrays.toString(output);
    SparseBlock sparse = contraction.toSparse();
    assertArrayEquals(shape, sparse.shape(), description);
    assertEquals(expected, EntryMaps.of(sparse), description);
    if (AxisLists.product(shape) < 100_000) {
      double zero = Scalar.zeroOf(naive.semiring(), computed).real();
      assertArrayEquals(
          EntryMaps.positions(shape).stream()
              .mapToDouble(at -> expected.getOrDefault(at, zero))
              .toArray(),
          contraction.toDense().toDoubleArray(),
          description);
    }
  }

  private static int[] labels(String letters) {
    return letters.chars().map(letter -> letter - 'a').toArray();
  }

  private static List<Integer> boxed(int[] labels) {
    return Arrays.stream(labels).boxed().toList();
  }
}
