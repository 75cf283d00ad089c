package dev.tartan.io;

import static dev.tartan.io.Reading.DEFAULTS;
import static dev.tartan.io.Reading.assertRefused;
import static dev.tartan.io.Reading.spelled;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NativeMemory;
import dev.tartan.array.internal.Progress;
import dev.tartan.array.internal.Strided;
import dev.tartan.io.internal.Part;
import dev.tartan.io.internal.binary.ArrayReader;
import dev.tartan.io.internal.binary.ByteSource;
import dev.tartan.io.internal.binary.ElementType;
import dev.tartan.io.internal.binary.StoredArray;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BinaryFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
      {'descr': '>u2', 'fortran_order': True, 'shape': (2L, 2L)} => (2, 2) int32 65281 1029 515 1543
      {"shape": (2,), "descr": "<u4", "fortran_order": False} => (2,) int64 50463231 117835012
      {'descr': '|b1', 'fortran_order': False, 'shape': (3,), } => (3,) bool 1 1 1
      {'descr': '|O', 'fortran_order': False, 'shape': (1,), } => pickled
      {'descr': '<f16', 'fortran_order': False, 'shape': (), } => float128
      {'descr': '<f8', 'fortran_order': False, 'shape': (2,), } => needs 16 bytes of data, and it holds 8
      {'descr': '<f8', 'fortran_order': False, 'shape': (99999999999, 99999999999), } => impossible shape
      {'descr': '<f8', 'shape': (1,), } => no valid 'fortran_order'
      """)
  void headers(String dictionary, String expected) throws IOException {
    Path file = npy(dictionary);
    Files.write(file, new byte[] {-1, 1, 2, 3, 4, 5, 6, 7}, StandardOpenOption.APPEND);
    String outcome = spelled(file, DEFAULTS);
    assertTrue(outcome.contains(expected), outcome);
  }

  @Test
  void aRankReadsOnlyItsPartOfAFilePast2GiB() throws IOException {
    long length = 5L << 30;
    Path file = withHole(length);
    StoredArray array =
        new StoredArray(
            ElementType.of(DType.UINT8), new long[] {length}, false, Files.size(file) - length);
    Distribution tail =
        Distribution.replicated(Mesh.of("x", 2), length)
            .withBlocks(0, new long[] {0, length - 2, length}, "x");
    try (FileChannel channel = FileChannel.open(file)) {
      Strided shard =
          ArrayReader.shard(
              ByteSource.of(channel), array, new Part(tail, 1, DType.INT64, Progress.NONE));
      assertArrayEquals(new long[] {0, 42}, shard.toLongArray());
    }
  }

  @Test
  void moreThanMemoryIsRefusedBeforeAllocating() throws IOException {
    Path file = withHole(NativeMemory.limitBytes());
    World.run(
        2,
        world -> {
          ReadOptions wide = DEFAULTS.dtype(DType.FLOAT64);
          Exception refusal =
              assertThrows(TensorFileException.class, () -> TensorFiles.read(world, file, wide));
          assertTrue(
              String.valueOf(refusal.getMessage()).contains("cannot allocate"),
              refusal.getMessage());
        });
  }

  @Test
  void pathsThatNameNoTensor() throws IOException {
    assertRefused(folder.resolve("absent.npy"), DEFAULTS, "no such file");
    assertRefused(folder, DEFAULTS, "is a directory");
    assertRefused(Files.createFile(folder.resolve("a.xlsx")), DEFAULTS, "--format");
    assertRefused(Files.createFile(folder.resolve("a.npy.gz")), DEFAULTS, "gunzip");
    for (String extension : List.of("npy", "npz", "mtx", "mtx.gz", "tns", "csv", "h5")) {
      assertRefused(Files.createFile(folder.resolve("empty." + extension)), DEFAULTS);
    }
  }

  @Test
  void writingOneEntryLosesNoOther() {
    World.run(
        2,
        world -> {
          TensorFiles.write(world.arange(2), folder.resolve("a.npz:x"));
          TensorFiles.write(world.arange(3), folder.resolve("a.npz:y"));
          TensorFiles.write(world.arange(4), folder.resolve("a.npz:y"));
          TensorFiles.write(world.arange(1), folder.resolve("a.h5:run/x"));
          TensorFiles.write(world.arange(2), folder.resolve("a.h5:/run/x"));
          TensorFiles.write(world.arange(3), folder.resolve("a.h5:y"));
          for (String clash : List.of("a.h5:run", "a.h5:y/z")) {
            assertThrows(
                TensorFileException.class,
                () -> TensorFiles.write(world.arange(3), folder.resolve(clash)));
          }
        });
    assertEquals("(2,) int64 0 1", spelled(folder.resolve("a.npz:x"), DEFAULTS));
    assertEquals(
        "(4,) float32 0 1 2 3", spelled(folder.resolve("a.npz:y"), DEFAULTS.dtype(DType.FLOAT32)));
    assertEquals("(2,) int64 0 1", spelled(folder.resolve("a.h5:run/x"), DEFAULTS));
    assertEquals("(3,) int64 0 1 2", spelled(folder.resolve("a.h5:y"), DEFAULTS));
    assertRefused(folder.resolve("a.h5:z"), DEFAULTS, "no array 'z'", "run/x");
  }

  /** Makes a file of bytes that takes no room on the disk, and ends in 42. */
  private Path withHole(long length) throws IOException {
    Path file = npy("{'descr': '|u1', 'fortran_order': False, 'shape': (" + length + ",)}");
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.write(ByteBuffer.wrap(new byte[] {42}), channel.size() + length - 1);
    }
    return file;
  }

  private Path npy(String dictionary) throws IOException {
    String header = "\u0093NUMPY\1\0" + (char) dictionary.length() + "\0" + dictionary;
    return Files.writeString(folder.resolve("a.npy"), header, ISO_8859_1);
  }
}
