package dev.tartan.io;

import static dev.tartan.io.Reading.DEFAULTS;
import static dev.tartan.io.Reading.spelled;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Elementwise;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Axes;
import dev.tartan.io.internal.FileCalls;
import dev.tartan.io.internal.Settings;
import dev.tartan.testkit.SharedData;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files as instruments write them, against the results that their own libraries give. */
class MadeFilesTest {

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      block_in_front.h5    | (2, 3) float64 15.0
      virtual_neighbour.h5 | (37, 23) float64 440865.0
      opaque_neighbour.h5  | (37, 23) float64 440865.0
      committed_type.h5    | (37, 23) float32 440865.0
      latest_bool.h5       | (37, 23) bool 456.0
      latest_complex.h5    | (37, 23) complex128 0.0 440865.0
      unwritten_chunks.h5  | (5000,) int32 34989.0
      fortran_dia.npz      | (6, 6) float64 74.0
      """)
  void sums(String name, String expected) {
    assertEquals(
        expected,
        Reading.outcome(SharedData.path("made/" + name), DEFAULTS, MadeFilesTest::summary));
  }

  @Test
  void aShortVariableEndsInItsFill() {
    assertEquals(
        "(40, 23) float64 440865.0, then 69 fills",
        Reading.outcome(
            SharedData.path("made/short_variable.nc:d"),
            DEFAULTS,
            d -> {
              long fills = Elementwise.equal(d.get("37:"), 9.969209968386869e36).sum().toLong();
              return "%s float64 %s, then %d fills"
                  .formatted(Axes.format(d.shape()), d.get(":37").sum().toDouble(), fills);
            }));
  }

  @Test
  void unreadableNeighboursAreListedWithTheirCause() {
    assertEquals(
        List.of(
            "d (37, 23) float64",
            "e it has a null data space, and so no shape",
            "o it holds opaque bytes, not numbers",
            "r it holds records (a compound type), not numbers",
            "s it holds text or ragged lists, not numbers"),
        FileCalls.list(World.local(), SharedData.path("made/opaque_neighbour.h5"), Settings.NONE)
            .entries()
            .stream()
            .map(entry -> entry.name() + " " + entry.description())
            .toList());
    assertEquals(
        List.of("d"),
        TensorFiles.names(World.local(), SharedData.path("made/virtual_neighbour.h5")));
  }

  @Test
  void fortranDropsTheLetterOfWideExponents() {
    assertEquals(
        "(5, 2) float64 1E-114 2E-114 1E-113 2E-113 1E-112 2E-112 1 2 3 4",
        spelled(SharedData.path("made/wide_exponents.dat"), DEFAULTS).replace("e-", "E-"));
  }

  @Test
  void aFirstRowWithUnitsIsReported() {
    String warnings = Reading.warnings(SharedData.path("made/units_first.csv"), DEFAULTS);
    assertTrue(warnings.contains("line 1 is skipped"), warnings);
  }

  private static String summary(Tensor tensor) {
    NdArray sum = tensor.sum().toDense().local();
    return Axes.format(tensor.shape())
        + " "
        + tensor.dtype().numpyName()
        + " "
        + sum.real().getDouble()
        + (tensor.dtype().isComplex() ? " " + sum.imag().getDouble() : "");
  }
}
