package dev.tartan.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Seeded damage to a valid file, after which reading gives a tensor or one refusal on all ranks.
 */
final class Damage {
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

  private Damage() {}

  /**
   * Damages {@code file} again and again, reads {@code path} each time, and restores the file.
   *
   * @param isChecked whether what is read at all must have the right values
   */
  static void inflict(Path file, Path path, ReadOptions options, boolean isChecked, int times)
      throws IOException {
    byte[] original = Files.readAllBytes(file);
    SplittableRandom random = new SplittableRandom(Long.getLong("tartan.test.seed", 7));
    AtomicInteger refusals = new AtomicInteger();
    try {
      World.run(
          2,
          world -> {
            Content right = isChecked ? Content.of(TensorFiles.read(world, path, options)) : null;
            for (int i = 0; i < Integer.getInteger("tartan.test.mutations", times); i++) {
              if (world.rank() == 0) {
                Files.write(file, mutant(original, random));
              }
              world.comm().barrier();
              String message = "";
              try (Scope _ = world.scope()) {
                Tensor read = TensorFiles.read(world, path, options);
                assertTrue(
                    right == null || right.equals(Content.of(read)),
                    "wrong values after mutation " + i);
              } catch (TensorFileException refusal) {
                message = String.valueOf(refusal.getMessage());
                assertTrue(
                    message.startsWith(path.toString()) && message.lines().count() == 1, message);
                refusals.incrementAndGet();
              }
              long[] all = world.comm().allGather((long) message.hashCode());
              assertEquals(all[0], all[1], message);
            }
          });
    } finally {
      Files.write(file, original);
    }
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
