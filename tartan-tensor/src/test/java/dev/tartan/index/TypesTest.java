package dev.tartan.index;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tartan.Types;
import dev.tartan.fixtures.Fixture;
import org.junit.jupiter.api.Test;

class TypesTest {
  @Test
  void answersAsNumpy() {
    for (Fixture f : Fixture.read("types")) {
      if (f.isError()) {
        assertThrows(IllegalArgumentException.class, () -> answer(f), f::toString);
      } else if (f.name().equals("resultType")) {
        assertEquals(
            f.results().getFirst().dtype(),
            Types.resultType(f.dtype(0), f.dtype(1), f.dtype(2)),
            f::toString);
      } else {
        assertArrayEquals(f.results().getFirst().toDoubleArray(), answer(f), f::toString);
      }
    }
  }

  private static double[] answer(Fixture f) {
    return switch (f.name()) {
      case "canCast" -> new double[] {Types.canCast(f.dtype(0), f.dtype(1)) ? 1 : 0};
      case "finfo" -> {
        Types.FloatInfo info = Types.finfo(f.dtype(0));
        yield new double[] {info.bits(), info.eps(), info.min(), info.max(), info.smallestNormal()};
      }
      case "iinfo" -> {
        Types.IntegerInfo info = Types.iinfo(f.dtype(0));
        yield new double[] {info.bits(), (double) info.min(), (double) info.max()};
      }
      default -> throw new AssertionError(f);
    };
  }
}
