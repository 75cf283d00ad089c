package dev.tartan.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.TensorFactory;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.layout.Distribution;
import dev.tartan.layout.Mesh;
import dev.tartan.testkit.SharedData;
import dev.tartan.testkit.Subprocess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MappingTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"a.npy", "a.safetensors:x", "a.h5:g/x"})
  void aMappedTensorEqualsTheOneWritten(String name) {
    for (int ranks : Peer.RANKS) {
      World.run(
          ranks,
          world -> {
            SplittableRandom random = new SplittableRandom(ranks);
            for (DType dtype : List.of(DType.BOOL, DType.INT16, DType.FLOAT64, DType.COMPLEX64)) {
              Tensor tensor =
                  RandomTensors.tensor(world, random, dtype, RandomTensors.shape(random, 3), false);
              TensorFiles.write(tensor, folder.resolve(name));
              List<TensorFactory> factories = new ArrayList<>(List.of(world, world.replicated()));
              IntStream.range(0, tensor.ndim()).forEach(axis -> factories.add(world.split(axis)));
              for (TensorFactory into : factories) {
                assertEquals(
                    Content.of(tensor), Content.of(TensorFiles.map(into, folder.resolve(name))));
              }
            }
          });
    }
  }

  @Test
  void aFortranFileMapsAsATransposedView() throws IOException {
    Path file = folder.resolve("a.npy");
    TensorFiles.write(World.local().arange(6).reshape(3, 2), file);
    String text =
        Files.readString(file, ISO_8859_1).replace("False", "True ").replace("(3, 2)", "(2, 3)");
    Files.writeString(file, text, ISO_8859_1);
    World.run(
        2,
        world ->
            assertArrayEquals(
                new long[] {0, 2, 4, 1, 3, 5}, TensorFiles.map(world, file).toLongArray()));
  }

  @Test
  void aWriteOverTheFileLeavesTheMappedTensorAsItWas() {
    Path file = folder.resolve("a.npy");
    TensorFiles.write(World.local().arange(5), file);
    Tensor old;
    try (Scope _ = World.local().scope()) {
      old = TensorFiles.map(World.local(), file);
    }
    TensorFiles.write(old.mul(2), file);
    assertEquals(10, old.sum().toLong());
    assertEquals(20, TensorFiles.map(World.local(), file).sum().toLong());
    assertThrows(UnsupportedOperationException.class, () -> old.local().fill(1));
  }

  @ParameterizedTest
  @CsvSource({
    "npy/float16.npy, float16 has to be converted",
    "npy/f64_big_endian_fortran.npy, another machine's order",
    "npy/csr.npz, not one dense array",
    "h5/test_chunked_datasets_earliest.hdf5:int/int8, in chunks",
    "csv/iris.csv, it is text"
  })
  void whatCannotBeMappedIsRefused(String name, String cause) {
    assertCause(cause, World.local(), SharedData.path(name));
  }

  @Test
  void aCyclicDistributionIsRefused() {
    World.run(
        2,
        world -> {
          TensorFiles.write(world.arange(9), folder.resolve("a.npy"));
          Distribution cyclic = Distribution.replicated(Mesh.of("x", 2), 9).withCyclic(0, 2, "x");
          assertCause("cyclic", world.distributed(cyclic), folder.resolve("a.npy"));
        });
  }

  @Test
  void aFileOfTwiceTheMemoryIsSummedSlicedAndMultiplied() {
    World world = World.local();
    Tensor matrix =
        world
            .arange(4096)
            .astype(DType.FLOAT64)
            .reshape(4096, 1)
            .add(world.zeros(DType.FLOAT64, 2048));
    Path npy = folder.resolve("a.npy");
    TensorFiles.write(matrix, npy);
    String out =
        Subprocess.java(List.of("-Dtartan.memory=32M"), Large.class, npy).run().succeeded().out();
    double column = 4096 * 4095 / 2.0;
    assertEquals(
        List.of(2048 * column, column, 4095.0 * 2048, 2048 * column, column) + " refused",
        out.strip());
  }

  static final class Large {
    private Large() {}

    static void main(String[] arguments) {
      World.run(
          2,
          world -> {
            Tensor a = TensorFiles.map(world, Path.of(arguments[0]));
            Tensor product = a.matmul(world.ones(DType.FLOAT64, 2048));
            Tensor transposed = a.transpose().matmul(world.ones(DType.FLOAT32, 4096, 2));
            List<Double> results =
                Stream.of(
                        a.sum(), a.sum(0).max(), a.get("-1").sum(), product.sum(), transposed.max())
                    .map(Tensor::toDouble)
                    .toList();
            assertThrows(
                TensorFileException.class, () -> TensorFiles.read(world, Path.of(arguments[0])));
            world.println(results + " refused");
          });
    }
  }

  private static void assertCause(String cause, TensorFactory into, Path path) {
    String message =
        assertThrows(TensorFileException.class, () -> TensorFiles.map(into, path)).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
