package dev.tartan.cli.released;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.testkit.Checkout;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Programs written against the release must still compile and run. */
class ReleasedApiTest {
  private static final Path RELEASED =
      Checkout.path("tartan-cli/src/test/resources/released/api.txt");

  @TempDir Path scratch;

  @Test
  void nothingExportedIsBroken() throws IOException {
    List<Path> classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
            .map(Path::of)
            .toList();
    assertEquals(
        List.of(),
        ApiBreaks.between(Files.readAllLines(RELEASED), ApiListing.of(classPath), scratch));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          method eye public | method eyes public | TensorFactory.eye: METHOD_REMOVED
          field FLOAT32 | field FLOAT16 | DType.FLOAT16: ENUM_CONSTANT_ADDED
          method encode public,abstract | method pack public,abstract | METHOD_ADDED_TO_INTERFACE
          (type dev/tartan/comm/Codec .*) open | $1 sealed | Codec: NOW_SEALED
          (method eye .*) - - | $1 - java/io/IOException | METHOD_NOW_THROWS_CHECKED_EXCEPTION
          (method ones public),varargs | $1 | METHOD_NO_LONGER_VARARGS
          List<Ldev/tartan/Tensor;> | List<Ljava/lang/String;> | GENERICS_CHANGED
          exports dev.tartan.io | exports dev.tartan.files | module dev.tartan.io exports
          """)
  void aBreakIsFound(String pattern, String replacement, String expected) throws IOException {
    String breaks = breaksAfter(pattern, replacement).toString();
    assertTrue(breaks.contains(expected), breaks);
  }

  @Test
  void aSealedInterfaceMayGrow() throws IOException {
    assertEquals(
        List.of(),
        breaksAfter("(type dev/tartan/Tensor .*)", "$1\n  method more public,abstract ()V - -"));
  }

  private List<String> breaksAfter(String pattern, String replacement) throws IOException {
    String released = Files.readString(RELEASED);
    String changed = released.replaceAll(pattern, replacement);
    assertNotEquals(released, changed);
    return ApiBreaks.between(released.lines().toList(), changed.lines().toList(), scratch);
  }
}
