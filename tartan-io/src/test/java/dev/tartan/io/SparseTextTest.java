package dev.tartan.io;

import static dev.tartan.io.Reading.DEFAULTS;
import static dev.tartan.io.Reading.assertRefused;
import static dev.tartan.io.Reading.spelled;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.World;
import dev.tartan.array.DType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Matrix Market and FROSTT, with {@code |} for a line break. */
class SparseTextTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      matrix coordinate real general|2 2 3|1 2 1.5|1 2 1D1|2 1 0| => (2, 2) float64 sparse 0 11.5 0 0
      MATRIX Coordinate Pattern Symmetric||% c|2 2 2||2 1|% c|2 2 % c => (2, 2) float64 sparse 0 1 1 1
      matrix coordinate integer skew-symmetric|2 2 1|2 1 +9007199254740993 => (2, 2) int64 sparse 0 -9007199254740993 9007199254740993 0
      matrix coordinate complex hermitian|2 2 2|1 1 1 0|2 1 2 3 => (2, 2) complex128 sparse 1+0j 2-3j 2+3j 0+0j
      matrix coordinate complex symmetric|2 2 1|2 1 2 3 => (2, 2) complex128 sparse 0+0j 2+3j 2+3j 0+0j
      matrix coordinate complex skew-symmetric|2 2 1|2 1 2 3 => (2, 2) complex128 sparse 0+0j -2-3j 2+3j 0+0j
      matrix coordinate double general|1 2 2|1 1 -Inf|1.0 2 NaN => (1, 2) float64 sparse -inf nan
      matrix array unsigned-integer general|2 3|1|2|3 4|5|6 => (2, 3) int64 1 3 5 2 4 6
      matrix array real symmetric|3 3|1|2|3|4|5|6 => (3, 3) float64 1 2 3 2 4 5 3 5 6
      matrix array real skew-symmetric|3 3|1|2|3 => (3, 3) float64 0 -1 -2 1 0 -3 2 3 0
      vector coordinate real general|3 1|2 7 => (3,) float64 sparse 0 7 0
      vector array real general|2|2|7 => (2,) float64 2 7
      """)
  void matrixMarket(String text, String expected) {
    for (String lineBreak : List.of("\n", "\r\n", "\r")) {
      String content = "\ufeff%%MatrixMarket " + text.replace("|", lineBreak);
      assertEquals(expected, spelled(Reading.save(folder.resolve("a.MTX"), content), DEFAULTS));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
      matrix coordinate real|1 1 0 => line 1: the banner needs four words
      matrix coordinate quaternion general|1 1 0 => line 1: the banner has 'quaternion'
      matrix coordinate real general => cut off
      matrix coordinate real general|2 2 => line 2: expected 'rows columns entries'
      matrix coordinate real general|2 -2 0 => line 2: expected sizes
      matrix coordinate real symmetric|2 3 0 => line 2: a symmetric matrix is square
      matrix coordinate real general|2 2 999999999999999|1 1 1 => line 2: this line promises 999999999999999 entries
      matrix array real general|1000000000 1000000000|1 => cut off after 1
      matrix coordinate real general|2 2 1|1 1 1|2 2 2 => the file has 2
      matrix coordinate real general|2 2 2|1 1 1||3 1 1 => line 5: the row index is 3
      matrix coordinate real general|2 2 2|1 1 1,5|1 1 x => line 3: '1,5' is not a number
      matrix coordinate real general|2 2 2|1 1|2 2 2 => line 3: the line ends where a value
      matrix coordinate real general|2 2 1|1 1 2f => line 3: '2f' is not a number
      matrix coordinate pattern general|2 2 1|1 1 4 => line 3: the line has more numbers
      matrix coordinate integer general|2 2 1|1 1 1.5 => line 3: '1.5' is not a whole number
      """)
  void badMatrixMarket(String text, String fragment) {
    assertRefused(
        Reading.save(folder.resolve("a.mtx"), "%%MatrixMarket " + text), DEFAULTS, fragment);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void theFirstFaultOfALongFileIsNamedByItsLine(String lineBreak) {
    List<String> lines = new ArrayList<>(Collections.nCopies(200_000, "1 2 3 4.5"));
    lines.set(123_455, "1 2 three 4.5");
    lines.set(190_000, "1 2");
    Path file = Reading.save(folder.resolve("a.tns"), String.join(lineBreak, lines));
    assertRefused(file, DEFAULTS, "line 123456: 'three'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      |# c|1 1 2 1.5|% c||1 2 1 2 # c => (1, 2, 2) float64 sparse 0 1.5 2 0
      2|2 2|1 2 5 => (2, 2) float64 sparse 0 5 0 0
      2 1|2 2|1 2 5 => (2, 2) float64 sparse 0 5 0 0
      3|1 1 2|1 1 2 => (1, 1, 2) float64 sparse 0 1
      2|1 2 => (1, 2) float64 sparse 0 0
      2 1.5|3 4 => (3,) float64 sparse 0 1.5 4
      1 1 5|1 2 7 => (1, 2) float64 sparse 5 7
      1 1 0.5|1 1 0.25 => (1, 1) float64 sparse 0.75
      """)
  void frostt(String text, String expected) {
    assertEquals(expected, spelled(Reading.save(folder.resolve("a.tns"), text), DEFAULTS));
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT64", "INT32"})
  void manyShuffledEntriesAreSortedAndSummed(DType dtype) {
    SplittableRandom random = new SplittableRandom(4);
    double[] expected = new double[700 * 900];
    StringBuilder text =
        new StringBuilder("%%MatrixMarket matrix coordinate real general|700 900 300000");
    for (int i = 0; i < 300_000; i++) {
      int position = random.nextInt(expected.length);
      int value = random.nextInt(-99, 99);
      expected[position] += value;
      text.append('|').append(position / 900 + 1).append(' ').append(position % 900 + 1);
      text.append(' ').append(value);
    }
    Path file = Reading.save(folder.resolve("a.mtx"), text.toString());
    for (int ranks : new int[] {1, 3}) {
      World.run(
          ranks,
          world ->
              assertArrayEquals(
                  expected, TensorFiles.read(world, file, DEFAULTS.dtype(dtype)).toDoubleArray()));
    }
  }

  @Test
  void optionsSettleWhatAFileLeavesOpen() {
    Path file = Reading.save(folder.resolve("a.tns"), "0 1 1|0 1 2|");
    assertRefused(file, DEFAULTS, "line 1", "--index-base");
    ReadOptions fromZero = DEFAULTS.indexBase(0, 1, 1);
    assertRefused(file, fromZero, "2 axes");
    assertRefused(file, DEFAULTS.indexBase(0), "--no-values");
    assertEquals(
        "(1, 2) int8 sparse 0 3",
        spelled(file, DEFAULTS.indexBase(0).values(true).dtype(DType.INT8)));
    assertEquals("(1, 1, 2) float64 sparse 1 1", spelled(file, fromZero.values(false)));
    assertEquals("(1, 1, 3) float64 sparse 1 1 0", spelled(file, fromZero.shape(1, 1, 3)));
    assertRefused(file, fromZero.shape(1, 1, 1), "line 2", "the size there is 1");
    assertRefused(
        Reading.save(file, "1 300"), DEFAULTS.dtype(DType.UINT8), "300 does not fit uint8");
    assertRefused(Reading.save(file, "2 3|2 2|1 1 1"), DEFAULTS, "line 1: this line promises 3");
    assertRefused(Reading.save(file, "# nothing|"), DEFAULTS, "--shape");
  }
}
