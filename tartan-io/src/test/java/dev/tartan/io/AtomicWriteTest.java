package dev.tartan.io;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.internal.Progress;
import dev.tartan.testkit.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AtomicWriteTest {
  private static final List<String> EXTENSIONS =
      List.of("npy", "npz", "h5", "mtx", "tns", "csv.gz", "safetensors", "parquet", "mat");
  private static final String OLD = "the old content";
  private static final int KILLED = 128 + 9;

  @TempDir Path folder;

  @Test
  void oneRanksFailureLeavesTheOldFile() throws IOException {
    for (String extension : EXTENSIONS) {
      Path file = Files.writeString(folder.resolve("out." + extension), OLD);
      Runnable failure =
          () -> {
            throw new IllegalStateException("rank 1 fails");
          };
      Exception thrown =
          assertThrows(RuntimeException.class, () -> writeInterruptedBy(failure, file));
      assertEquals("rank 1 fails", Objects.requireNonNull(thrown.getCause()).getMessage());
      requireOnlyTheOld(file);
    }
  }

  @Test
  void aKillLeavesTheOldFile() throws IOException {
    Path file = Files.writeString(folder.resolve("out.npy"), OLD);
    assertEquals(KILLED, Subprocess.java(List.of(), Killed.class, file).run().status());
    assertEquals(OLD, Files.readString(file));
    World.run(2, world -> TensorFiles.write(world.arange(2), file));
    assertEquals("(2,) int64 0 1", Reading.spelled(file, Reading.DEFAULTS));
  }

  @Test
  void aFullDiskLeavesTheOldFile() {
    // The mount lives in a namespace that ends with the process. Where those are forbidden, a limit
    // on the size of files fails the same writes.
    String mount = "mount -t tmpfs -o size=256k none \"$0\"";
    boolean mounts =
        Subprocess.of("sh", "-c", "unshare -rm sh -c '" + mount + "' \"$0\"", folder).run().status()
            == 0;
    List<String> cramped =
        mounts
            ? List.of("unshare", "-rm", "sh", "-c", mount + " && exec \"$@\"", folder.toString())
            : List.of("sh", "-c", "ulimit -f 256 && exec \"$@\"", "sh");
    String out =
        Subprocess.java(List.of(), Cramped.class, folder).under(cramped).run().succeeded().out();
    assertEquals(
        EXTENSIONS.size(),
        out.lines()
            .filter(line -> line.matches("(?i)cannot write .*(no space left|too large).*"))
            .count(),
        out);
  }

  @Test
  void linksAndPermissionsStay() throws IOException {
    Path file = Files.writeString(folder.resolve("real.npy"), OLD);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
    Path link = Files.createSymbolicLink(folder.resolve("link.npy"), file);
    World.run(2, world -> TensorFiles.write(world.arange(2), link));
    assertTrue(Files.isSymbolicLink(link));
    assertEquals("rw-r-----", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
    assertEquals("(2,) int64 0 1", Reading.spelled(file, Reading.DEFAULTS));
  }

  @ParameterizedTest
  @CsvSource({
    "absent/a.npy,there is no directory",
    "a.xyz,known extensions",
    "a.mtx,holds matrices",
    "a.npy,no space left",
    "a.csv.gz,no space left"
  })
  void aRefusalLeavesNothing(String name, String fragment) throws IOException {
    Path huge = Reading.save(folder.resolve("huge.tns"), "4000000000 5000000000 7 1.5");
    String message =
        Reading.onRanks(
            3,
            world -> {
              Tensor tensor = TensorFiles.read(world, huge);
              return assertThrows(
                      TensorFileException.class,
                      () -> TensorFiles.write(tensor, folder.resolve(name)))
                  .toString();
            });
    assertTrue(message.contains(fragment), message);
    assertEquals(List.of(huge), list(folder));
  }

  /** Runs {@code event} on rank 1, once it has started to write. */
  private static void writeInterruptedBy(Runnable event, Path file) {
    World.run(
        3,
        world -> {
          Progress progress = world.rank() == 1 ? _ -> event.run() : Progress.NONE;
          ScopedValue.where(Progress.LISTENER, (_, _) -> progress)
              .run(() -> TensorFiles.write(world.split(0).random(1).uniform(300, 300), file));
        });
  }

  private static void requireOnlyTheOld(Path file) throws IOException {
    assertEquals(OLD, Files.readString(file));
    assertEquals(List.of(file), list(file.resolveSibling(".").normalize()));
    Files.delete(file);
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  static final class Killed {
    private Killed() {}

    static void main(String[] args) {
      Subprocess kill = Subprocess.of("sh", "-c", "kill -KILL " + ProcessHandle.current().pid());
      writeInterruptedBy(kill::run, Path.of(args[0]));
    }
  }

  static final class Cramped {
    private Cramped() {}

    static void main(String[] args) throws IOException {
      for (String extension : EXTENSIONS) {
        Path file = Files.writeString(Path.of(args[0], "out." + extension), OLD);
        IO.println(
            Reading.onRanks(
                3,
                world -> {
                  Tensor tensor = world.random(1).uniform(300, 300);
                  return String.valueOf(
                      assertThrows(TensorFileException.class, () -> TensorFiles.write(tensor, file))
                          .getMessage());
                }));
        requireOnlyTheOld(file);
      }
    }
  }
}
