package dev.tartan.io;

import static dev.tartan.io.Reading.DEFAULTS;
import static dev.tartan.io.Reading.assertRefused;
import static dev.tartan.io.Reading.spelled;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.array.DType;
import dev.tartan.array.internal.Axes;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables as people and spreadsheets save them, with {@code |} for a line break. */
class TableTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1.5,2|-3,4000|",
        "\ufeff1.5,2\r|-3,4e3\r|",
        "1.5,2\r-3,4000",
        "1,5;2|-3;4.000,0",
        "1,5\t2|\u22123\t4\u00a0000",
        "  1,5   2|-3 \t4000  |",
        "1.5 2|-3\t4000",
        "1.5, 2|-3, \"4000\"",
        "\"1,5\",\"2\"|\"-3\",\"4000\"",
        "1.5,+2|-3,\"4,000\"",
        "sep=;|a;b|1.5;2|-3;4000",
        "Report 2024||Made by:,me,on,3|\"first|name\",b|kg,m|1.5,2|,||-3,4000|,|",
        "Sales,|,|a,b|1.5,2|-3,4000",
        "Sales of 2024|1.5,2|-3,4000",
        "# a,b|1.5,2|% remark, 5\" long|-3,4000",
        ",a,b,|,1.5,2,|,-3,4000,",
        "a;b|1.5;2;|-3;4000;",
        "\"\"|a,b|1.5,2|\"\"|#NOTE! checked|-3,4000",
      })
  void theSameTable(String text) {
    assertEquals("(2, 2) float64 1.5 2 -3 4000", spelled(csv(text), DEFAULTS));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
      a,b,c|1,,3|#N/A,NA,TRUE => (2, 3) float64 1 nan 3 nan nan 1
      a,b,c|1,2,|3,4, => (2, 3) float64 1 2 nan 3 4 nan
      sepal length|1|2 => (2, 1) float64 1 2
      x|""|1||""|2 => (4, 1) float64 nan 1 nan 2
      from,to|2019,2020|5,7 => (2, 2) float64 2019 2020 5 7
      "# tartan dtype=int8 shape=1x2x2",|1,2|3,4 => (1, 2, 2) int8 1 2 3 4
      0,1,2|3,4,5 => (2, 3) float64 0 1 2 3 4 5
      1,5|2,5 => (2, 2) float64 1 5 2 5
      1.234,2.345 => (1, 2) float64 1.234 2.345
      """)
  void otherTables(String text, String expected) {
    assertEquals(expected, spelled(csv(text), DEFAULTS));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
      | => it has no rows
      a,b|c,d => there are no numbers
      1,2|3|4,5 => line 2: the row '3' has 1 cells where others have 2
      1,2|3,4,5|4,5 => line 2: the row '3,4,5' has 3 cells
      1|2,3,4|5,6,7 => line 1: the row has 1 cells
      1,x|2,3|4,5 => line 1: 'x' is not a number; if this row is a header
      a,b|1,2|3,4|5,6% => line 4: column 1 ('b'): '6%' is not a number
      1,2|#DIV/0!,4|5,6 => line 2: column 0: '#DIV/0!' is not a number
      1;1,234|2;5 => --decimal-mark
      1;1.234|2;5 => --decimal-mark
      1,5;2|3.5;4 => line 2: column 0: '3.5' has another decimal mark
      weight|1,5|2,25 => --delimiter
      0,1|0.5,0.25 => --header
      2019,2020,2021|5,7,6 => --header
      Sales||2019,2020|5,7 => give 2 to --skip-lines
      Sales,,,|land,code,2019,2020|Peru,PE,5,7 => line 2: these consecutive numbers
      "a" "b"|"1" 1.5 2|"2" 3 4 => has no name and counts the rows
      a;b|1;2|#WERT!;4|5;6 => line 3: column 0 ('a'): '#WERT!' is not a number
      #NV;2|3;4|5;6 => line 1: '#NV' is not a number
      ,a,b|0,1.5,2|1,3,4 => has no name and counts the rows
      1+2j,3|4,5 => is complex
      1,2|3,4|"5,6|7,8 => line 3: a quote that opens here is never closed
      """)
  void whatIsWrongOrAmbiguousIsRefused(String text, String fragment) {
    assertRefused(csv(text), DEFAULTS, fragment);
  }

  @Test
  void optionsSettleIt() {
    assertEquals("(1, 2) float64 1 1234", spelled(csv("1;1,234"), DEFAULTS.decimalMark('.')));
    assertEquals("(2, 1) float64 1.5 2.25", spelled(csv("w|1,5|2,25"), DEFAULTS.decimalMark(',')));
    assertEquals("(2, 2) float64 1 5 2 25", spelled(csv("w|1,5|2,25"), DEFAULTS.delimiter(',')));
    assertEquals(
        "(1, 2) int16 5 7",
        spelled(csv("x|2019,2020|5,7"), DEFAULTS.skipLines(1).header(true).dtype(DType.INT16)));
    assertEquals(
        "(4,) float64 2019 2020 5 7",
        spelled(csv("2019,2020|5,7"), DEFAULTS.header(false).shape(4)));
    assertEquals("(0, 2) float64", spelled(csv("a,b|"), DEFAULTS.header(true)));
    assertEquals(
        "(1, 2) complex64 1+2j 0-3j",
        spelled(csv("(1+2j),-3e0i"), DEFAULTS.dtype(DType.COMPLEX64)));
    assertRefused(csv("a,b|1,"), DEFAULTS.dtype(DType.INT32), "line 2", "no NaN");
    assertRefused(csv("a,b|1,2"), DEFAULTS.columns("c"), "no column 'c'", "'a', 'b'");
    assertEquals(
        "(1, 1) float64 2", spelled(csv("a,Bill Length|1,2"), DEFAULTS.columns("bill_length")));
    assertRefused(csv("1,2"), DEFAULTS.shape(3), "--shape");
  }

  @ParameterizedTest
  @ValueSource(strings = {"# x,y|1,2|3,4", "# x y|1 2|3 4", "#,y|1,2|3,4", "% done;y|1;2|3;4"})
  void aHeaderInACommentCostsNoRow(String text) {
    ReadOptions header = DEFAULTS.header(true);
    assertRefused(csv(text), header, "line 1", "--no-header", "1 to --skip-lines");
    assertEquals("(2, 2) float64 1 2 3 4", spelled(csv(text), DEFAULTS));
    assertEquals("(1, 2) float64 3 4", spelled(csv(text), header.skipLines(1)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.234", "1,234"})
  void anAmbiguousNumberIsRefusedFarDownToo(String cell) {
    assertRefused(csv("7;8|".repeat(500) + "9;" + cell), DEFAULTS, "line 501", "--decimal-mark");
  }

  @Test
  void quotedCellsMaySpanLinesAnywhereInALongFile() {
    String rows = "1,5\" nail,2|".repeat(300) + "3,\"a,|9,\"\"b\"\",9|\",4|".repeat(30_000);
    Path file = csv("x,note,y|" + rows);
    assertEquals(
        "(30300, 2) 210900.0",
        Reading.outcome(
            file,
            DEFAULTS.columns("y", "0"),
            table -> Axes.format(table.shape()) + " " + table.sum().toDouble()));
  }

  @Test
  void edgeLists() {
    ReadOptions edges = DEFAULTS.edgeList();
    assertEquals("(2, 2) float64 sparse 0 2 0 0", spelled(csv("# SNAP|0\t1|0\t1"), edges));
    assertEquals("(2, 2) float64 sparse 0 0 0.5 0", spelled(csv("from;to;w|1;0;0,5"), edges));
    assertRefused(csv("1,2|2,1"), edges, "--index-base");
    assertEquals(
        "(1, 3) float64 sparse 0 1 0",
        spelled(csv("1,2,9"), edges.indexBase(1).values(false).shape(1, 3)));
    assertRefused(csv("0,1|0.5,1"), edges.header(false), "line 2", "not a whole number");
    assertRefused(csv("0,1,2,3"), edges, "--columns");
  }

  private Path csv(String text) {
    return Reading.save(folder.resolve("table.csv"), text);
  }
}
