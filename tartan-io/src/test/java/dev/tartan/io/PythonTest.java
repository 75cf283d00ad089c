package dev.tartan.io;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.layout.Distribution;
import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.Prerequisite;
import dev.tartan.testkit.Subprocess;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Exchanges files with NumPy, SciPy and h5py. Each file {@code NAME.EXT} lies beside a plain {@code
 * NAME.npy} with the same elements.
 */
class PythonTest {
  private static final Path SCRIPT = Checkout.path("tartan-io/src/test/python/exchange.py");

  @TempDir Path folder;

  @Test
  void theyReadWhatTartanWrites() {
    String python = python();
    World.run(
        3,
        world -> {
          SplittableRandom random = new SplittableRandom(5);
          for (DType dtype : DType.values()) {
            write(
                RandomTensors.tensor(world, random, dtype, new long[] {5, 4}, false),
                "npz h5 mtx csv tsv.gz");
            write(
                RandomTensors.tensor(world, random, dtype, new long[] {4, 6}, true).withFill(0),
                "npz mtx mtx.gz tns");
            write(RandomTensors.tensor(world, random, dtype, new long[0], false), "npz h5");
            write(
                RandomTensors.tensor(world, random, dtype, new long[] {2, 0, 3}, false), "npz h5");
          }
        });
    String out = Subprocess.of(python, SCRIPT, "check", folder).run().succeeded().out();
    assertEquals(13 * DType.values().length + " files agree", out.strip());
  }

  @Test
  void tartanReadsWhatTheyWrite() {
    List<String> names =
        Subprocess.of(python(), SCRIPT, "write", folder).run().succeeded().out().lines().toList();
    assertTrue(names.size() > 40, names::toString);
    World.run(
        4,
        world -> {
          SplittableRandom random = new SplittableRandom(6);
          for (String name : names) {
            Tensor twin =
                TensorFiles.read(world, folder.resolve(name.replaceFirst("\\..*", ".npy")));
            Distribution layout = RandomTensors.distribution(random, world.size(), twin.shape());
            Tensor tensor = TensorFiles.read(world.distributed(layout), folder.resolve(name));
            assertEquals(Content.of(twin), Content.of(tensor).dense(), name);
          }
        });
  }

  private void write(Tensor tensor, String extensions) {
    String name = tensor.dtype().numpyName() + tensor.ndim() + (tensor.isSparse() ? "sparse" : "");
    for (String extension : ("npy " + extensions).split(" ", -1)) {
      TensorFiles.write(tensor, folder.resolve(name + "." + extension));
    }
  }

  /** Finds a Python with the libraries: the benchmarks' or the system's. */
  private static String python() {
    String peers =
        System.getenv()
            .getOrDefault("TARTAN_PEERS", System.getProperty("user.home") + "/.cache/tartan/peers");
    String probe =
        "import importlib.util as u; assert u.find_spec('scipy') and u.find_spec('h5py')";
    Optional<String> found =
        Stream.of(peers + "/numpy/bin/python", "python3", "/usr/bin/python3")
            .filter(python -> Subprocess.of("env", python, "-c", probe).run().status() == 0)
            .findFirst();
    Prerequisite.require(found.isPresent(), "there is no Python with SciPy and h5py");
    return found.orElseThrow();
  }
}
