package dev.tartan.linalg.internal;

import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class LapackTest {
  @Test
  void aComplexSvdIsRefusedWhereItsWorkspaceCountWouldWrap() {
    Lapack.requireComplexSvdFits(20_723, 20_723);
    Lapack.requireComplexSvdFits(36_000, 18_000);
    assertThrows(
        IllegalArgumentException.class, () -> Lapack.requireComplexSvdFits(20_724, 20_724));
    assertThrows(
        IllegalArgumentException.class, () -> Lapack.requireComplexSvdFits(19_000, 37_999));
  }
}
