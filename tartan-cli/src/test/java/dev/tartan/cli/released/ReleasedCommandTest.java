package dev.tartan.cli.released;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.Subprocess;
import dev.tartan.testkit.Subprocess.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Scripts written against the release must find its flags and exit statuses. */
class ReleasedCommandTest {
  @TempDir Path folder;

  @Test
  void everyFlagIsStillTaken() throws IOException, ReflectiveOperationException {
    List<String> released =
        Files.readAllLines(Checkout.path("tartan-cli/src/test/resources/released/flags.txt"));
    List<String> current = CommandListing.of();
    assertFalse(released.isEmpty());
    assertEquals(List.of(), released.stream().filter(line -> !current.contains(line)).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 | run -h
          0 | einsum ij->j a.csv -n 2 --semiring min-plus --dtype Float32 --memory 1G
          1 | einsum ijk->j a.csv -o out.npy
          1 | convert absent.csv out.npy
          1 | plan ij,jk --sizes i=2 --ranks 2
          1 | run Absent.java
          1 | run Wrong.java
          7 | run Exit.java
          2 | ''
          2 | nonsense
          2 | run
          2 | run -n 0 Exit.java
          2 | info a.csv --nonsense
          """)
  void exitStatusesStay(int status, String words) throws IOException {
    Files.writeString(folder.resolve("a.csv"), "1.5,2\n3,4\n");
    Files.writeString(folder.resolve("Wrong.java"), "void main() { int i = true; }");
    Files.writeString(folder.resolve("Exit.java"), "void main() { System.exit(7); }");
    Object[] arguments = words.isEmpty() ? new Object[0] : words.split(" ", -1);
    Result result = Subprocess.tartan(arguments).in(folder).run();
    assertEquals(status, result.status(), result.err());
    assertEquals(status != 0, result.out().isEmpty(), result.out());
    if (status == 1 || status == 2) {
      assertTrue(!result.err().isBlank() && !result.err().contains("\tat "), result.err());
    }
    assertFalse(Files.exists(folder.resolve("out.npy")));
  }
}
