package dev.tartan.cli.run;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompileCacheTest {
  private static final Unit TINY =
      new Unit("/", List.of("A"), "a warning", Map.of("A", new byte[] {1, 2, 3}), List.of());

  @TempDir Path sources;
  @TempDir Path folder;
  private CompileCache cache;
  private int compilations;

  @BeforeEach
  void open() {
    cache = new CompileCache(folder, CompileCache.MOST_BYTES);
  }

  @Test
  void anyChangeThatTheCompilerWouldSeeCompilesAgain() throws IOException {
    write("Main.java", "import java.util.*; class Main { int i = lib.Sizes.N; Date d; }");
    Path sizes = write("lib/Sizes.java", sizes(1));
    byte[] first = compileMain();
    assertArrayEquals(first, compileMain());
    assertEquals(1, compilations);

    FileTime time = Files.getLastModifiedTime(sizes);
    Files.setLastModifiedTime(write("lib/Sizes.java", sizes(2)), time);
    byte[] otherConstant = compileMain();
    assertTrue(Arrays.mismatch(first, otherConstant) >= 0);

    write("Date.java", "class Date {}");
    assertTrue(Arrays.mismatch(otherConstant, compileMain()) >= 0);

    Files.delete(sizes);
    assertThrows(Refusal.class, this::compileMain);
    assertEquals(4, compilations);
  }

  @Test
  void aChangedJarOrClassFolderIsNoticed() throws IOException {
    Path jar = write("a.jar", "one");
    Path classes = write("classes/A.class", "one").getParent();
    for (Input input :
        List.of(
            new Input(Input.Kind.JAR, jar.toString()),
            new Input(Input.Kind.CLASSES, classes.toString()))) {
      Unit unit =
          new Unit("/", List.of(), "", Map.of(), List.of(new Unit.Seen(input, input.read())));
      assertTrue(unit.isCurrent());
      write("a.jar", "another " + input);
      write("classes/A.class", "another " + input);
      assertFalse(unit.isCurrent());
    }
  }

  @Test
  void noDamageIsTakenForAnEntry() throws IOException {
    get("key");
    Path entry = entries().getFirst();
    byte[] whole = Files.readAllBytes(entry);
    for (int at = 0; at < whole.length; at++) {
      byte[] flipped = whole.clone();
      flipped[at] ^= 0x40;
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, at))) {
        Files.write(entry, damaged);
        get("key");
      }
    }
    assertEquals(1 + 2 * whole.length, compilations);
    assertEquals("a warning", get("key").messages());
    assertEquals(1 + 2 * whole.length, compilations);
  }

  @Test
  void anEntryUnderAnotherNameIsNotUsed() throws IOException {
    get("one");
    Path one = entries().getFirst();
    byte[] bytes = Files.readAllBytes(one);
    Files.delete(one);
    get("two");
    Files.write(entries().getFirst(), bytes);
    get("two");
    assertEquals(3, compilations);
  }

  @Test
  void aFolderThatCannotBeMadeCostsOneCompilationEachTime() throws IOException {
    cache = new CompileCache(write("file", "").resolve("cache"), CompileCache.MOST_BYTES);
    get("key");
    get("key");
    assertEquals(2, compilations);
  }

  @Test
  void theLeastRecentlyUsedEntriesGo() throws IOException {
    cache = new CompileCache(folder, 3 * (64 << 10));
    for (String key : List.of("a", "b", "c", "a", "d", "a", "c", "d")) {
      for (Path entry : entries()) {
        long millis = Files.getLastModifiedTime(entry).toMillis();
        Files.setLastModifiedTime(entry, FileTime.fromMillis(millis - 3_600_000));
      }
      get(key);
    }
    assertEquals(4, compilations);
    assertEquals(3, entries().size());
  }

  private static String sizes(int n) {
    return "package lib; public class Sizes { public static final int N = " + n + "; }";
  }

  private Unit get(String key) {
    return cache.get(
        key,
        () -> {
          compilations++;
          return TINY;
        });
  }

  private byte[] compileMain() {
    Unit unit =
        cache.get(
            "main",
            () -> {
              compilations++;
              return Javac.compile(sources.resolve("Main.java"), null);
            });
    return unit.classes().get("Main");
  }

  private List<Path> entries() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> !file.endsWith("locks")).toList();
    }
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(sources.resolve(name).getParent());
    return Files.writeString(sources.resolve(name), text);
  }
}
