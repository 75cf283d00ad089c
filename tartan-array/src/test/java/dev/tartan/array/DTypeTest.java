package dev.tartan.array;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class DTypeTest {
  /** numpy.promote_types of NumPy 2, in the order of DType's constants. */
  private static final String TABLE =
      """
      bool int8 int16 int32 int64 uint8 float32 float64 complex64 complex128
      int8 int8 int16 int32 int64 int16 float32 float64 complex64 complex128
      int16 int16 int16 int32 int64 int16 float32 float64 complex64 complex128
      int32 int32 int32 int32 int64 int32 float64 float64 complex128 complex128
      int64 int64 int64 int64 int64 int64 float64 float64 complex128 complex128
      uint8 int16 int16 int32 int64 uint8 float32 float64 complex64 complex128
      float32 float32 float32 float64 float64 float32 float32 float64 complex64 complex128
      float64 float64 float64 float64 float64 float64 float64 float64 complex128 complex128
      complex64 complex64 complex64 complex128 complex128 complex64 complex64 complex128 complex64 complex128
      complex128 complex128 complex128 complex128 complex128 complex128 complex128 complex128 complex128 complex128
      """;

  @Test
  void promotionIsNumPys() {
    List<String> rows = TABLE.lines().toList();
    for (DType a : DType.values()) {
      String[] row = rows.get(List.of(DType.values()).indexOf(a)).split(" ", -1);
      int column = 0;
      for (DType b : DType.values()) {
        assertEquals(row[column++], a.promote(b).numpyName(), a + " with " + b);
      }
    }
  }
}
