package dev.tartan.cli;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.testkit.Prerequisite;
import dev.tartan.testkit.Subprocess;
import dev.tartan.testkit.Subprocess.Result;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test has its own copy of the jars and the cache that the launcher built. */
class StartUpCacheTest {
  private static final String USED = "from the cache ";

  @TempDir Path lib;
  private Path cache;

  @BeforeEach
  void copyTheBuild() throws IOException {
    Prerequisite.require(System.getenv("TARTAN_CLASSPATH") == null, "the launcher has not built");
    String report = Subprocess.tartan("doctor").run().succeeded().out();
    assertTrue(report.contains(USED), report);
    Path built = Path.of(report.replaceFirst("(?s).*" + USED + "([^\n]*).*", "$1"));
    try (Stream<Path> files = Files.list(built.getParent())) {
      for (Path file : files.toList()) {
        Files.copy(file, lib.resolve(file.getFileName()), COPY_ATTRIBUTES);
      }
    }
    cache = lib.resolve(built.getFileName());
  }

  @Test
  void itServesItsJarsAnywhereUntilOneChanges() throws IOException {
    assertStarts(true, "");
    try (Stream<Path> files = Files.list(lib)) {
      Path jar = files.filter(file -> file.toString().contains("tartan-tensor")).findAny().get();
      Files.setLastModifiedTime(jar, FileTime.fromMillis(86_400_000));
    }
    assertStarts(false, "");
  }

  @Test
  void damageCostsOnlyTime() throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(cache.toFile(), "rw")) {
      for (long place : List.of(200L, file.length() - 2_000_000)) {
        flip(file, place);
        assertStarts(false, "");
        flip(file, place);
      }
      file.setLength(file.length() / 2);
    }
    assertStarts(false, "");
  }

  @Test
  void optionsThatRuleItOutAreObeyed() {
    assertStarts(false, "-Xshare:off");
  }

  private static void flip(RandomAccessFile file, long place) throws IOException {
    file.seek(place);
    int old = file.read();
    file.seek(place);
    file.write(~old);
  }

  private void assertStarts(boolean cached, String options) {
    Result result =
        Subprocess.tartan("doctor")
            .environment(Map.of("TARTAN_CLASSPATH", lib + "/*", "TARTAN_OPTS", options))
            .run()
            .succeeded();
    assertEquals("", result.err());
    assertTrue(result.out().startsWith("JDK ") && result.out().contains("-bit"), result.out());
    assertEquals(cached, result.out().contains(USED), result.out());
  }
}
