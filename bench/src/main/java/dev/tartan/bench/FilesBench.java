package dev.tartan.bench;

import dev.tartan.World;
import dev.tartan.array.Monoid;
import dev.tartan.io.TensorFiles;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;

/**
 * Loads files that it writes on first use. A case is named FORMAT-SIZE-UNIT, and perhaps -ORDER.
 */
final class FilesBench implements Suite {
  private static final int ROW_LENGTH = 1 << 13;
  private static final int ROWS_A_MEBIBYTE = (1 << 20) / (ROW_LENGTH * Double.BYTES);
  private static final int ENTRIES_A_ROW = 10;

  @Override
  public void run(World world, String name, Stopwatch watch) throws IOException {
    String[] words = name.split("-", 4);
    Path file = Suite.scratch(name + "." + words[0]);
    int size = Integer.parseInt(words[1]);
    if (world.comm().allReduce(!Files.exists(file), Monoid.OR)) {
      if (words[0].equals("npy")) {
        TensorFiles.write(world.random(1).uniform((long) size * ROWS_A_MEBIBYTE, ROW_LENGTH), file);
      } else if (world.rank() == 0) {
        writeMatrix(file, size * 1_000_000, words[3]);
      }
      world.comm().barrier();
    }
    watch.measure(() -> TensorFiles.read(world, file), tensor -> tensor.sum().toDouble());
  }

  private static void writeMatrix(Path file, int entries, String order) throws IOException {
    int n = entries / ENTRIES_A_ROW;
    int band = n / ENTRIES_A_ROW;
    SplittableRandom random = new SplittableRandom(1);
    Path unfinished = Suite.scratch("unfinished.mtx");
    try (Writer out = Files.newBufferedWriter(unfinished)) {
      out.write(
          "%%MatrixMarket matrix coordinate real general\n" + n + " " + n + " " + entries + "\n");
      boolean shuffled = order.equals("shuffled");
      boolean byColumns = order.equals("by-columns");
      for (int k = 0; k < entries; k++) {
        int major = 1 + (shuffled ? random.nextInt(n) : k / ENTRIES_A_ROW);
        int minor =
            1 + (shuffled ? random.nextInt(n) : k % ENTRIES_A_ROW * band + random.nextInt(band));
        out.write(
            (byColumns ? minor : major)
                + " "
                + (byColumns ? major : minor)
                + " "
                + random.nextDouble()
                + "\n");
      }
    }
    Files.move(unfinished, file);
  }
}
