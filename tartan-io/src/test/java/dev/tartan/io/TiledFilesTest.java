package dev.tartan.io;

import static dev.tartan.array.DType.FLOAT32;
import static dev.tartan.array.DType.INT32;
import static dev.tartan.array.DType.UINT8;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Comparisons;
import dev.tartan.Tensor;
import dev.tartan.Tiled;
import dev.tartan.World;
import dev.tartan.array.internal.Progress;
import dev.tartan.internal.TensorHandle;
import dev.tartan.internal.exec.tiled.TiledShard;
import dev.tartan.testkit.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TiledFilesTest {
  @TempDir Path folder;

  /** The files in {@code resources/tiled-1} hold these, and are never written again. */
  static Map<String, Tensor> samples(World world) {
    Tiled charged =
        Tiled.of(3, 2, 4)
            .moduli(0, 2)
            .charge(1, 1)
            .sectors(0, 1, new int[][] {{0, 0}, {-1, 1}, {0, 0}})
            .sectors(1, -1, new int[][] {{0, 0}, {-1, 0}})
            .sectors(2, 1, new int[][] {{1, 1}, {0, 1}, {1, 0}, {1, 1}});
    Tiled listed =
        Tiled.of(5, 3).blocks(new long[][] {{2, 3}, {1, 2}}, new int[][] {{0, 1}, {1, 0}});
    return Map.of(
        "antisymmetric",
        Tiled.of(10, 2, 10)
            .antisymmetric(0, 2)
            .fromFunction(world, TiledFilesTest::digits)
            .astype(FLOAT32),
        "hermitian",
        Tiled.of(9, 9)
            .hermitian(0, 1)
            .fromFunction(world, TiledFilesTest::digits, at -> at[0] - at[1]),
        "in/joined",
        charged.fromFunction(world, TiledFilesTest::digits).reshape(6, 4),
        "listed",
        listed.fromFunction(world, TiledFilesTest::digits).astype(INT32),
        "nothing",
        charged.charge(9, 0).zeros(world, UINT8),
        "plain",
        world.arange(3));
  }

  private static double digits(long[] at) {
    return Arrays.stream(at).reduce(1, (number, digit) -> 10 * number + digit);
  }

  /** Writes the kept files into a folder. */
  public static void main(String[] folder) {
    for (String name : List.of("tiled.npz", "tiled.h5")) {
      World.run(3, world -> TensorFiles.writeAll(samples(world), Path.of(folder[0], name)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"npz", "h5"})
  void filesOfVersionOneStillOpen(String extension) {
    Path file = Checkout.path("tartan-io/src/test/resources/tiled-1/tiled." + extension);
    World.run(
        2,
        world -> {
          Map<String, Tensor> read = TensorFiles.readAll(world, file);
          samples(world).forEach((name, tensor) -> assertSameValues(tensor, read.get(name)));
          assertEquals(-1, Tiled.like(read.get("in/joined").reshape(3, 2, 4)).direction(1));
        });
  }

  @ParameterizedTest
  @CsvSource({"npz, 1, 7", "h5, 7, 2", "npz, 2, 3", "h5, 3, 4", "safetensors, 4, 1"})
  void theStructureComesBackOnAnyRanks(String extension, int writers, int readers) {
    Path file = folder.resolve("all." + extension);
    Path single = folder.resolve("one." + extension);
    Function<World, Map<String, Tensor>> written =
        world -> {
          Map<String, Tensor> tensors = new TreeMap<>(samples(world));
          tensors.put("turned", tensors.get("antisymmetric").transpose(1, 2, 0));
          tensors.values().removeIf(t -> extension.equals("safetensors") && t.dtype().isComplex());
          return tensors;
        };
    World.run(
        writers,
        world -> {
          TensorFiles.writeAll(written.apply(world), file);
          TensorFiles.write(written.apply(world).get("turned"), single);
        });
    World.run(
        readers,
        world -> {
          Map<String, Tensor> expected = written.apply(world);
          Map<String, Tensor> read = TensorFiles.readAll(world, file);
          assertEquals(expected.keySet(), read.keySet());
          assertEquals(expected.size(), TensorFiles.names(world, file).size());
          expected.forEach((name, tensor) -> assertSameTensor(tensor, read.get(name)));
          assertSameTensor(expected.get("turned"), TensorFiles.read(world, single));
          ReadOptions cast = ReadOptions.defaults().dtype(FLOAT32);
          assertSameTensor(
              expected.get("listed").astype(FLOAT32),
              TensorFiles.read(world, Path.of(file + ":listed"), cast));
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"npz", "h5", "safetensors"})
  void anEntryIsReplacedWholeWhateverItsStorage(String extension) {
    Path file = folder.resolve("a." + extension);
    Path entry = Path.of(file + ":x");
    World.run(
        2,
        world -> {
          Map<String, Tensor> samples = samples(world);
          TensorFiles.write(samples.get("listed"), Path.of(file + ":other"));
          for (String name : List.of("plain", "antisymmetric", "in/joined", "plain")) {
            TensorFiles.write(samples.get(name), entry);
            assertSameTensor(samples.get(name), TensorFiles.read(world, entry));
            assertEquals(
                List.of("other", "x"), TensorFiles.names(world, file).stream().sorted().toList());
          }
          assertSameTensor(samples.get("listed"), TensorFiles.readAll(world, file).get("other"));
          assertRefused("cannot be mapped", () -> TensorFiles.map(world, Path.of(file + ":other")));
        });
  }

  @Test
  void otherFormatsNameToDense() {
    World.run(
        2,
        world -> {
          Tensor listed = samples(world).get("listed");
          for (String extension : "npy mtx tns csv zarr parquet mat".split(" ", -1)) {
            Path file = folder.resolve("a." + extension);
            assertRefused("toDense", () -> TensorFiles.write(listed, file));
            assertFalse(Files.exists(file));
          }
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"npz", "h5"})
  void aFailedWriteLeavesTheOldFile(String extension) throws IOException {
    Path file = folder.resolve("a." + extension);
    World.run(1, world -> TensorFiles.writeAll(samples(world), file));
    byte[] old = Files.readAllBytes(file);
    Progress failing =
        _ -> {
          throw new IllegalStateException("rank 1 fails");
        };
    assertThrows(
        RuntimeException.class,
        () ->
            World.run(
                2,
                world -> {
                  Tensor large = Tiled.of(300, 300).symmetric(0, 1).fromFunction(world, _ -> 1);
                  ScopedValue.where(
                          Progress.LISTENER, (_, _) -> world.rank() == 1 ? failing : Progress.NONE)
                      .run(() -> TensorFiles.write(large, Path.of(file + ":listed")));
                }));
    assertArrayEquals(old, Files.readAllBytes(file));
    assertEquals(1, folder.toFile().list().length);
  }

  /** HDF5 has no checksum over the data, so only the reader's checks can find these. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "listed|\"version\":1|\"version\":2|version 2",
        "listed|{\"version|[\"version|not a JSON object",
        "listed|\"shape\":[5,3]|\"shape\":[6,3]|'shape'",
        "listed|[[0,1],[1,0]]|[[0,1],[2,0]]|'tiles'",
        "listed|[[0,1],[1,0]]|[[1,0],[0,1]]|'tiles'",
        "listed|[[0,1],[1,0]]|[[0,1],[1,1]]|need 10 values, but it has 7",
        "listed|\"segments\":[0,1]|\"segments\":[1,0]|'segments'",
        "antisymmetric|\"order\":[2,1,0]|\"order\":[1,0,2]|'order'",
        "antisymmetric|\"order\":[2,1,0]|\"order\":[0,1,2]|contradict",
        "antisymmetric|\"conjugates\":false|\"conjugates\":true |'conjugates'",
        "in/joined|\"charge\":[1,1]|\"charge\":[1,0]|sectors do not allow",
        "in/joined|\"charge\":[1,1]|\"charge\":[1,2]|'charge'",
        "in/joined|\"sign\":-1|\"sign\": 1|'parts'",
        "in/joined|\"direction\":1|\"direction\":0|'direction'"
      },
      quoteCharacter = '`')
  void aDamagedStructureIsRefused(String name, String right, String wrong, String cause)
      throws IOException {
    Path file = folder.resolve("a.h5");
    World.run(1, world -> TensorFiles.write(samples(world).get(name), file));
    String bytes = Files.readString(file, ISO_8859_1);
    assertTrue(bytes.contains(right));
    Files.writeString(
        file,
        bytes.replace(right, wrong + " ".repeat(right.length() - wrong.length())),
        ISO_8859_1);
    World.run(
        2,
        world -> {
          assertRefused(cause, () -> TensorFiles.read(world, file));
          assertRefused(cause, () -> TensorFiles.readAll(world, file));
        });
  }

  @Test
  void aMissingPartOrRandomDamageIsRefused() throws IOException {
    Path file = folder.resolve("a.safetensors");
    World.run(1, world -> TensorFiles.write(samples(world).get("in/joined"), file));
    Damage.inflict(file, file, ReadOptions.defaults(), false, 150);
    Files.writeString(
        file, Files.readString(file, ISO_8859_1).replace("-tiles", "-tales"), ISO_8859_1);
    World.run(
        2, world -> assertRefused("lacks", () -> TensorFiles.read(world, Path.of(file + ":data"))));
  }

  private static void assertSameTensor(Tensor expected, Tensor actual) {
    assertSameValues(expected, actual);
    if (TensorHandle.value(expected) instanceof TiledShard tiled) {
      assertEquals(tiled.structure(), ((TiledShard) TensorHandle.value(actual)).structure());
    }
  }

  private static void assertSameValues(Tensor expected, Tensor actual) {
    assertEquals(Tiled.isTiled(expected), Tiled.isTiled(actual));
    assertEquals(expected.dtype(), actual.dtype());
    Comparisons.assertClose(actual.toDense(), expected.toDense(), 0, 0);
  }

  private static void assertRefused(String cause, Executable call) {
    String message = assertThrows(TensorFileException.class, call).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
