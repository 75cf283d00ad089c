package dev.tartan.io;

import static dev.tartan.io.Reading.DEFAULTS;
import static dev.tartan.io.Reading.spelled;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Text of which rows could be lost without a word, and text of extreme sizes. */
class DoubtfulTextTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      1.5kg,2kg|3,4 => line 1 is skipped
      $1,$2|3,4 => line 1 is skipped
      <0.1,<0.2|3,4 => line 1 is skipped
      5%,6%|3,4 => line 1 is skipped
      a|about 1.5|3|4 => line 2 is skipped
      -,-|3,4 => line 1 is skipped
      n.d.,n.d.|3,4 => line 1 is skipped
      ***** *****|3 4 => line 1 is skipped
      1.#INF,-1.#IND|3,4 => line 1 is skipped
      €5|3 => line 1 is skipped
      a,b|1.5kg,2kg|2kg,3kg|3,4 => line 2, with 1 more, is skipped
      1,2,3|a,b|3,4|5,6 => line 1 is skipped
      a,b|1,2|,|3,4 => rows of only empty cells
      a,b|1,2|#3,4|5,6 => some look like data
      a,b|0.5-100,2|3,4 => as Fortran means them
      """)
  void whatLooksLikeDataIsReported(String text, String fragment) {
    String warnings = Reading.warnings(Reading.save(folder.resolve("a.csv"), text), DEFAULTS);
    assertTrue(warnings.contains(fragment), warnings);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x1,x2|3,4",
        "Report 2024|mass,speed|kg,m/s|3,4",
        "time,conc|[s],(%)|3,4",
        "Samples:,5|a,b,c|3,4,5|6,7,8",
        "# 5 rows|3|4"
      })
  void ordinaryHeadersPassInSilence(String text) {
    assertEquals("", Reading.warnings(Reading.save(folder.resolve("a.csv"), text), DEFAULTS));
  }

  @Test
  void anOptionSettlesTheDoubt() {
    Path file = Reading.save(folder.resolve("a.csv"), "500nm,600nm|3,4");
    assertEquals("", Reading.warnings(file, DEFAULTS.header(true)));
    assertEquals("", Reading.warnings(file, DEFAULTS.skipLines(1)));
  }

  @ParameterizedTest
  @CsvSource({
    "a.dat, 0.25-113 -0.5+101",
    "a.tns, 1 1 0.25-113|1 2 -0.5+101",
    "a.mtx, %%MatrixMarket matrix array real general|1 2|0.25-113|-0.5+101"
  })
  void everyTextFormatReadsFortransWideExponents(String name, String text) {
    Tensor read = TensorFiles.read(World.local(), Reading.save(folder.resolve(name), text));
    assertArrayEquals(new double[] {0.25e-113, -0.5e101}, read.toDense().toDoubleArray());
  }

  @ParameterizedTest
  @CsvSource({
    "1200e-2, 12",
    "0.0012e4, 12",
    "-9223372036854775808.0, -9223372036854775808",
    "9.223372036854775807e18, 9223372036854775807",
    "0e99999999999999999999, 0",
    "9223372036854775808, 64 bits",
    "1e19, 64 bits",
    "1e99999999999999999999, 64 bits",
    "12e-1, 64 bits",
    "inf, 64 bits",
    "#1, 64 bits",
    "0#12, 12",
    "12.#0, 12",
    "1#0e-1000000, 1",
    "1e#0, 1"
  })
  void wholeNumbersOfAnyLength(String cell, String expected) {
    Matcher repeated = Pattern.compile("#(\\d)").matcher(cell.replace("0#12", "#012"));
    String text = repeated.replaceAll(digit -> digit.group(1).repeat(1_000_000));
    Path file = Reading.save(folder.resolve("a.tns"), "1 1 " + text);
    String outcome = spelled(file, DEFAULTS.dtype(DType.INT64).values(true));
    assertTrue(outcome.endsWith(" " + expected), outcome);
  }

  @Test
  void aLineOver16MiBIsNoOneCell() throws IOException {
    int width = Peer.SLOW ? 2_000_000 : 2_000;
    String stem = "c".repeat(17_000_000 / width);
    String names = IntStream.range(0, width).mapToObj(i -> stem + i).collect(joining(","));
    Path file =
        Files.writeString(folder.resolve("a.csv"), names + "\n" + "1,".repeat(width - 1) + "2\n");
    Tensor row = TensorFiles.read(World.local(), file);
    assertArrayEquals(new long[] {1, width}, row.shape());
    assertEquals(width + 1, row.sum().toDouble());
  }
}
