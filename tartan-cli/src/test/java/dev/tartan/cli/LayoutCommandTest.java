package dev.tartan.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.testkit.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayoutCommandTest {
  private static Subprocess.Result tartan(Object... arguments) {
    return Subprocess.java(List.of(), Main.class, arguments).run();
  }

  @Test
  void drawsPlainlyIntoAPipeAndWritesSvg(@TempDir Path folder) throws IOException {
    Path svg = folder.resolve("rows.svg");
    String out = tartan("layout", "4/ranks,2", "--svg", svg).succeeded().out();
    assertTrue(out.endsWith(" 3 3 3\ncells show the rank\n"), out);
    assertTrue(Files.readString(svg).startsWith("<svg"));
  }

  @Test
  void aBadLayoutWritesNothing(@TempDir Path folder) {
    Path svg = folder.resolve("rows.svg");
    Subprocess.Result result = tartan("layout", "4/x", "--svg", svg);
    assertEquals(1, result.status());
    assertTrue(result.err().contains("no axis named 'x'"), result.err());
    assertFalse(Files.exists(svg));
  }

  @Test
  void printsAPermutationsKernel() {
    String out =
        tartan("layout", "99,99", "--permute", "1,0", "--dtype", "int16").succeeded().out();
    assertTrue(out.contains("with 0 bank conflicts") && out.contains("unsigned short"), out);
  }
}
