package dev.tartan.arrow;

import static dev.tartan.TensorData.allGather;
import static dev.tartan.array.DType.BOOL;
import static dev.tartan.array.DType.COMPLEX64;
import static dev.tartan.array.DType.FLOAT64;
import static dev.tartan.array.DType.INT32;
import static dev.tartan.arrow.Pyarrow.assertSame;
import static dev.tartan.arrow.Pyarrow.numbers;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.arrow.internal.IpcWriter;
import dev.tartan.io.TensorFileException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Footer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class ArrowFilesTest {
  private static final int[] RANKS = {1, 2, 3, 4, 7};

  @TempDir static Path folder;

  @BeforeAll
  static void writeWithPyarrow() {
    Pyarrow.run(folder, "write", List.of());
  }

  private static void assertRefused(String cause, Executable call) {
    String message = assertThrows(TensorFileException.class, call).getMessage();
    assertTrue(message.contains(cause), message);
  }

  @Test
  void readsWhatPyarrowWrites() {
    for (int ranks : RANKS) {
      World.run(
          ranks,
          world -> {
            for (String name : List.of("plain.arrow", "lz4.arrow", "zstd.arrow", "stream.arrows")) {
              Path file = folder.resolve(name);
              Pyarrow.columns()
                  .forEach(
                      (column, wanted) ->
                          assertSame(
                              wanted,
                              allGather(ArrowFiles.read(world, file, column)),
                              name + column));
              NdArray table = allGather(ArrowFiles.read(world, file, "gaps", "float32"));
              assertSame(Pyarrow.gaps(), table.select(1, 0), name);
              assertSame(numbers(FLOAT64, 23), table.select(1, 1), name);
              assertSame(
                  Pyarrow.gaps(), allGather(ArrowFiles.read(world, file, FLOAT64, "gaps")), name);
            }
            Tensor byColumns = ArrowFiles.read(world.split(1), folder.resolve("long.arrow"));
            assertEquals(
                world.split(1).zeros(BOOL, 3000, 40).distribution(), byColumns.distribution());
            assertSame(numbers(FLOAT64, 3000, 40), allGather(byColumns), "long");
            Tensor none = ArrowFiles.read(world, folder.resolve("empty.arrow"), "permuted");
            assertArrayEquals(new long[] {0, 2, 3, 4}, none.shape());
          });
    }
  }

  @Test
  void allRanksRefuseWhatIsNoArray() {
    Path file = folder.resolve("plain.arrow");
    World.run(
        3,
        world -> {
          assertRefused("'text' holds Utf8", () -> ArrowFiles.read(world, file));
          assertRefused("dictionary", () -> ArrowFiles.read(world, file, "codes"));
          assertRefused("its columns are 'text', ", () -> ArrowFiles.read(world, file, "typo"));
          assertRefused("null in row 4", () -> ArrowFiles.read(world, file, "gaps"));
          assertRefused("null in row 4", () -> ArrowFiles.read(world, file, INT32, "holes"));
          assertRefused("too large for INT64", () -> ArrowFiles.read(world, file, "large"));
          assertRefused("alone", () -> ArrowFiles.read(world, file, "int8", "lists"));
          assertRefused("no such file", () -> ArrowFiles.read(world, folder.resolve("absent")));
          assertRefused("not an Arrow", () -> ArrowFiles.read(world, Pyarrow.SCRIPT));
        });
  }

  @Test
  void pyarrowReadsWhatAnyRanksWrite() throws IOException {
    List<String> names = new ArrayList<>();
    for (DType dtype : Pyarrow.REAL_TYPES) {
      for (long[] shape : new long[][] {{3}, {203}, {21, 5}, {19, 3, 1, 2}, {0, 4}}) {
        String extents = Arrays.stream(shape).mapToObj(Long::toString).collect(joining("-"));
        names.add(dtype.numpyName() + "-" + extents + ".arrow");
        Path file = folder.resolve(names.getLast());
        byte[] onOneRank = null;
        for (int ranks : dtype == BOOL || dtype == INT32 ? RANKS : new int[] {3}) {
          World.run(
              ranks,
              world -> {
                Tensor tensor = world.split(ranks % shape.length).of(numbers(dtype, shape));
                if (dtype == FLOAT64) {
                  ArrowFiles.write(tensor, file, "x");
                } else {
                  IpcWriter.write(tensor, file, "x", 50);
                }
                assertSame(numbers(dtype, shape), allGather(ArrowFiles.read(world, file)), extents);
              });
          onOneRank = onOneRank == null ? Files.readAllBytes(file) : onOneRank;
          assertArrayEquals(onOneRank, Files.readAllBytes(file));
        }
      }
    }
    Pyarrow.run(folder, "check", names);
  }

  @Test
  void aFailedWriteLeavesTheOldFile(@TempDir Path own) throws IOException {
    Path file = Files.writeString(own.resolve("old.arrow"), "old");
    World world = World.local();
    assertThrows(
        IllegalArgumentException.class,
        () -> ArrowFiles.write(world.zeros(COMPLEX64, 2), file, "x"));
    Tensor huge = Sparse.zeros(world, FLOAT64, 1L << 30, 1L << 25);
    assertRefused("no space", () -> ArrowFiles.write(huge, file, "x"));
    assertEquals("old", Files.readString(file));
    assertArrayEquals(new String[] {"old.arrow"}, own.toFile().list());
  }

  /** Arrow has no checksums, so damage among the values themselves can only be kept harmless. */
  @Test
  void damageGivesRightValuesOrAClearError() throws IOException {
    Random random = new Random(20);
    World world = World.local();
    NdArray wanted = Pyarrow.columns().get("holes");
    Path damaged = folder.resolve("damaged.arrow");
    int trials = System.getenv("TARTAN_SLOW_TESTS") == null ? 400 : 6000;
    for (String name : List.of("small.arrow", "small-lz4.arrow", "small-zstd.arrow")) {
      byte[] whole = Files.readAllBytes(folder.resolve(name));
      int refusals = 0;
      for (int trial = 0; trial < trials; trial++) {
        int at = random.nextInt(whole.length);
        byte[] bytes = whole.clone();
        bytes[at] ^=
            (byte) (random.nextBoolean() ? 1 << random.nextInt(8) : random.nextInt(1, 256));
        Files.write(damaged, bytes);
        try {
          NdArray got = ArrowFiles.read(world, damaged, "holes").local();
          assertArrayEquals(wanted.shape(), got.shape());
          if (!isInBody(whole, at)) {
            assertSame(wanted, got, name + " at " + at);
          }
        } catch (TensorFileException refusal) {
          assertTrue(refusal.getMessage().startsWith(damaged + ": "), refusal.getMessage());
          refusals++;
        }
      }
      assertTrue(refusals > trials / 4, name + ": " + refusals);
    }
  }

  @Test
  void aCutFileIsRefused() throws IOException {
    Random random = new Random(21);
    Path cut = folder.resolve("cut.arrow");
    for (String name : List.of("plain.arrow", "stream.arrows")) {
      byte[] whole = Files.readAllBytes(folder.resolve(name));
      for (int trial = 0; trial < 60; trial++) {
        int length =
            trial == 0 ? 0 : trial < 20 ? whole.length - trial : random.nextInt(whole.length);
        Files.write(cut, Arrays.copyOf(whole, length));
        assertRefused(
            length < 8 ? "not an Arrow" : "cut off",
            () -> ArrowFiles.read(World.local(), cut, "int8"));
      }
    }
  }

  private static boolean isInBody(byte[] file, int at) {
    ByteBuffer bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    int end = file.length - 10;
    Footer footer = Footer.getRootAsFooter(bytes.position(end - bytes.getInt(end)).slice());
    for (int i = 0; i < footer.recordBatchesLength(); i++) {
      Block block = footer.recordBatches(i);
      long inBody = at - block.offset() - block.metaDataLength();
      if (inBody >= 0 && inBody < block.bodyLength()) {
        return true;
      }
    }
    return false;
  }
}
