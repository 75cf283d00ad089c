package dev.tartan.examples;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Elementwise;
import dev.tartan.Reductions;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.io.TensorFiles;
import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.Subprocess;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NeighboursTest {
  @TempDir Path folder;

  @Test
  void everyRowIsItsOwnNearestWhileTheMatrixIsSwapped() {
    Path example = Checkout.path("examples/Neighbours.java");
    String out =
        Subprocess.tartan("run", example, 40, unitRows(20_000), unitRows(30_000))
            .run()
            .succeeded()
            .out();
    Matcher warm =
        Pattern.compile("warm: 2560 right answers.* peak (\\d+) KiB\\R[1-9]\\d* swaps")
            .matcher(out);
    assertTrue(warm.find(), out);
    // The scores of all queries would take 400 MiB or more.
    assertTrue(Long.parseLong(warm.group(1)) < 64 << 10, out);
  }

  private Path unitRows(int count) {
    Path file = folder.resolve(count + ".npy");
    Tensor rows = World.local().random(count).uniform(count, 16).sub(0.5);
    TensorFiles.write(rows.div(Elementwise.sqrt(Reductions.sum(rows.mul(rows), true, 1))), file);
    return file;
  }
}
