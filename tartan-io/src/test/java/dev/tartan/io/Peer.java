package dev.tartan.io;

import static dev.tartan.io.Reading.DEFAULTS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.layout.Distribution;
import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.Prerequisite;
import dev.tartan.testkit.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.SplittableRandom;

/** A script in {@code src/test/python/peers}, which exchanges files with a format's own library. */
record Peer(String script, Path folder) {
  static final boolean SLOW = Boolean.parseBoolean(System.getenv("TARTAN_SLOW_TESTS"));
  static final List<Integer> RANKS = SLOW ? List.of(1, 2, 3, 7) : List.of(1, 3);

  private static final Path PYTHON =
      Path.of(System.getProperty("user.home"), ".cache/tartan/formats/bin/python");

  /** A path to read, and its plain twin or, behind "!", the cause of its refusal. */
  record Case(Path path, String expected, ReadOptions options) {
    boolean isRefused() {
      return expected.startsWith("!");
    }
  }

  /** Has the script write its files. */
  List<Case> write() {
    List<Case> cases =
        run("write")
            .lines()
            .map(line -> line.split("\t", -1))
            .map(words -> new Case(folder.resolve(words[0]), words[1], options(words[2])))
            .toList();
    assertFalse(cases.isEmpty());
    return cases;
  }

  /** Reads every case on several numbers of ranks, in distributions of every kind. */
  void assertRead(List<Case> cases) {
    for (int ranks : RANKS) {
      World.run(
          ranks,
          world -> {
            SplittableRandom random = new SplittableRandom(ranks);
            cases.forEach(each -> assertRead(world, random, each));
          });
    }
  }

  private void assertRead(World world, SplittableRandom random, Case each) {
    if (each.isRefused()) {
      Exception refusal =
          assertThrows(
              TensorFileException.class,
              () -> TensorFiles.read(world, each.path, each.options),
              each.path.toString());
      String message = String.valueOf(refusal.getMessage());
      assertTrue(
          message.substring(each.path.toString().length()).contains(each.expected.substring(1)),
          message);
      return;
    }
    Tensor twin = TensorFiles.read(world.replicated(), folder.resolve(each.expected));
    Distribution layout = RandomTensors.distribution(random, world.size(), twin.shape());
    Tensor tensor = TensorFiles.read(world.distributed(layout), each.path, each.options);
    assertEquals(layout, tensor.distribution());
    assertEquals(Content.of(twin), Content.of(tensor).dense(), each.path.toString());
  }

  /** Writes a tensor, reads it back, and notes that the script must find it too. Collective. */
  void write(String path, Tensor tensor, WriteOptions options) throws IOException {
    TensorFiles.write(tensor, folder.resolve(path), options);
    assertEquals(
        Content.of(tensor).dense(),
        Content.of(TensorFiles.read(tensor.world(), folder.resolve(path))).dense(),
        path);
    String twin = "expected" + Integer.toUnsignedString(path.hashCode()) + ".npy";
    TensorFiles.write(tensor, folder.resolve(twin));
    if (tensor.world().rank() == 0) {
      Files.writeString(
          list(), path + "\t" + twin + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
  }

  /** Has the script read all that it must find. */
  void check() throws IOException {
    assertEquals(Integer.toString(Files.readAllLines(list()).size()), run("check").strip());
  }

  private Path list() {
    return folder.resolve("written.tsv");
  }

  private String run(String action) {
    Prerequisite.require(Files.exists(PYTHON), "there is no " + PYTHON + "; .ci/run makes it");
    Path file = Checkout.path("tartan-io/src/test/python/peers/" + script + "_files.py");
    return Subprocess.of(PYTHON, "-B", file, action, folder).run().succeeded().out();
  }

  private static ReadOptions options(String text) {
    if (text.isEmpty()) {
      return DEFAULTS;
    }
    String[] words = text.split(" ", 2);
    return switch (words[0]) {
      case "unpack" -> DEFAULTS.unpack(true);
      case "columns" -> DEFAULTS.columns(words[1].split(",", -1));
      case "dtype" -> DEFAULTS.dtype(DType.valueOf(words[1]));
      default -> DEFAULTS.format(words[1]);
    };
  }
}
