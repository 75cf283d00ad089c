package dev.tartan.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.testkit.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever happens to a valid file, reading it gives a tensor or one refusal on all ranks. */
class MutationTest {
  private static final int MUTATIONS = 150;
  private static final List<String> WORDS =
      List.of(
          "-1",
          "0",
          "99999999999",
          "9223372036854775807",
          "1e999999999",
          "\n",
          "\"",
          " ",
          ",",
          "#",
          "nan",
          "\0");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "npy,false",
    "npz,false",
    "npz,true",
    "h5,false",
    "mtx,false",
    "mtx,true",
    "mtx.gz,true",
    "tns,true",
    "csv,false"
  })
  void ofWhatTartanWrites(String extension, boolean sparse) throws IOException {
    Path file = folder.resolve("valid." + extension);
    Tensor tensor =
        RandomTensors.tensor(
            World.local(), new SplittableRandom(1), DType.FLOAT32, new long[] {4, 3}, sparse);
    TensorFiles.write(tensor, file);
    mutate(file, "", Reading.DEFAULTS);
  }

  @ParameterizedTest
  @CsvSource({
    "mtx/array_hermitian.mtx,''",
    "mtx/skew_fp64.mtx,''",
    "tns/splatt_small4.tns,''",
    "npy/csr.npz,''",
    "npy/int16_2x3_forder.npy,''",
    "h5/test_compressed_chunked_datasets_latest.hdf5,:float/float64",
    "h5/iris.nc,''"
  })
  void ofPublicFiles(String name, String entry) throws IOException {
    mutate(SharedData.path(name), entry, Reading.DEFAULTS);
  }

  @Test
  void ofTablesWithOptions() throws IOException {
    Path table =
        Reading.save(folder.resolve("t.csv"), "Title|from;to;name;weight|0;1;\"a|b\";1,5|2;0;c;|");
    mutate(table, "", Reading.DEFAULTS.columns("from", "1", "weight").edgeList());
    mutate(
        Reading.save(folder.resolve("t.tns"), "3 2|2 2 2|1 1 1 5|2 2 2 6|"), "", Reading.DEFAULTS);
  }

  private void mutate(Path valid, String entry, ReadOptions options) throws IOException {
    byte[] original = Files.readAllBytes(valid);
    Path file = folder.resolve("mutant-" + valid.getFileName());
    SplittableRandom random = new SplittableRandom(Long.getLong("tartan.test.seed", 7));
    AtomicInteger refusals = new AtomicInteger();
    World.run(
        2,
        world -> {
          for (int i = 0; i < Integer.getInteger("tartan.test.mutations", MUTATIONS); i++) {
            if (world.rank() == 0) {
              Files.write(file, mutant(original, random));
            }
            world.comm().barrier();
            String message = "";
            try {
              TensorFiles.read(world, Path.of(file + entry), options);
            } catch (TensorFileException refusal) {
              message = String.valueOf(refusal.getMessage());
              assertTrue(
                  message.startsWith(file.toString()) && message.lines().count() == 1, message);
              refusals.incrementAndGet();
            }
            long[] all = world.comm().allGather((long) message.hashCode());
            assertEquals(all[0], all[1], message);
          }
        });
    assertTrue(refusals.get() > 0);
  }

  private static byte[] mutant(byte[] original, SplittableRandom random) {
    StringBuilder bytes = new StringBuilder(new String(original, ISO_8859_1));
    int at =
        random.nextInt(random.nextBoolean() ? original.length : Math.min(200, original.length));
    String word = WORDS.get(random.nextInt(WORDS.size()));
    switch (random.nextInt(6)) {
      case 0 -> bytes.setLength(at);
      case 1 -> bytes.delete(at, at + 1 + random.nextInt(8));
      case 2 -> bytes.insert(at, word);
      case 3 -> bytes.replace(at, at + word.length(), word);
      case 4 -> bytes.setCharAt(at, (char) random.nextInt(256));
      default -> bytes.setCharAt(at, (char) (bytes.charAt(at) ^ (1 << random.nextInt(8))));
    }
    return bytes.toString().getBytes(ISO_8859_1);
  }
}
