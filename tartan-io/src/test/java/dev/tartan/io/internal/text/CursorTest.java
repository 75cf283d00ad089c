package dev.tartan.io.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tartan.io.internal.BadFile;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The one-pass parser against the JDK's. */
class CursorTest {
  private final Cursor cursor = new Cursor();

  @Test
  void realsAreRoundedCorrectlyEvenBesideATie() {
    SplittableRandom random = new SplittableRandom(3);
    for (int i = 0; i < 40_000; i++) {
      double value = Math.scalb(random.nextDouble(-1, 1), random.nextInt(-40, 70));
      BigDecimal tie = new BigDecimal(value).add(new BigDecimal(Math.ulp(value) / 2));
      BigDecimal near = tie.round(new MathContext(random.nextInt(1, 32)));
      for (String word : List.of(Double.toString(value), near.toString(), near.toPlainString())) {
        assertEquals(Double.parseDouble(word), on(word).real(), word);
        assertEquals(word.length(), cursor.position(), word);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-0",
        "5.",
        "-.5",
        "+1",
        "1E+2",
        "1.5e-00",
        "12345678.5",
        "9007199254740993",
        "0e99999999",
        "0.00000000000000000000000000000001"
      })
  void unusualSpellings(String word) {
    assertEquals(Double.parseDouble(word), on(word).real());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-", ".", "-.", "e5", "1e", "1e-", "1.2.3", "--1", "1-", "1e0.5", "1,5", "1\u00e9"
      })
  void whatIsNoNumber(String word) {
    assertThrows(BadFile.class, () -> on(word).real());
  }

  private Cursor on(String word) {
    byte[] text = word.getBytes(UTF_8);
    System.arraycopy(text, 0, cursor.reserve(text.length), 0, text.length);
    cursor.rewind(text.length);
    return cursor;
  }
}
