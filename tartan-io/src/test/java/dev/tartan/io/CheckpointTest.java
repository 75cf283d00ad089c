package dev.tartan.io;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.Sparse;
import dev.tartan.Tensor;
import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.testkit.SharedData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Several tensors in one file. */
class CheckpointTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"npz", "h5", "zarr", "safetensors"})
  void whatOneWorldWritesAnotherReads(String extension) {
    Path file = folder.resolve("a." + extension);
    Map<String, Content> written =
        Reading.onRanks(
            3,
            world -> {
              SplittableRandom random = new SplittableRandom(3);
              Map<String, Tensor> tensors = new HashMap<>();
              for (int i = 0; i < 12; i++) {
                DType dtype = List.of(DType.values()).get(i % 9);
                String name = (i % 3 == 0 ? "" : "layer " + i % 2 + "/") + "w\u00e9ight." + i;
                tensors.put(
                    name,
                    RandomTensors.tensor(
                        world, random, dtype, RandomTensors.shape(random, 3), i % 4 == 0));
              }
              TensorFiles.writeAll(tensors, file);
              return contents(tensors);
            });
    assertEquals(written, Reading.onRanks(4, world -> contents(TensorFiles.readAll(world, file))));
    assertEquals(written.keySet(), Set.copyOf(TensorFiles.names(World.local(), file)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"npz", "h5", "zarr", "safetensors"})
  void aGroupIsReplacedWholeAndTheRestStays(String extension) {
    String file = folder.resolve("a." + extension).toString();
    World.run(
        2,
        world -> {
          TensorFiles.writeAll(
              Map.of("x", world.arange(1), "stale", world.arange(2)), Path.of(file + ":run/1"));
          TensorFiles.writeAll(Map.of("x", world.arange(3)), Path.of(file + ":run/10"));
          TensorFiles.write(world.arange(4).astype(DType.INT8), Path.of(file + ":y"));
          TensorFiles.writeAll(Map.of("x", world.arange(5)), Path.of(file + ":run/1"));
          assertEquals(
              contents(
                  Map.of(
                      "run/1/x",
                      world.arange(5),
                      "run/10/x",
                      world.arange(3),
                      "y",
                      world.arange(4).astype(DType.INT8))),
              contents(TensorFiles.readAll(world, Path.of(file))));
          assertEquals(Set.of("x"), TensorFiles.readAll(world, Path.of(file + ":run/1")).keySet());
          TensorFiles.writeAll(Map.of("z", world.arange(1)), Path.of(file));
          assertEquals(List.of("z"), TensorFiles.names(world, Path.of(file)));
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"npz", "h5", "zarr", "safetensors"})
  void aFailureAtTheLastTensorLeavesTheOldCheckpoint(String extension) throws IOException {
    Path file = folder.resolve("a." + extension);
    World.run(
        2,
        world -> {
          TensorFiles.writeAll(Map.of("a", world.arange(3)), file);
          Tensor vast = Sparse.zeros(world, DType.FLOAT64, 1L << 25, 1L << 25);
          assertCause(
              "no space left",
              () -> TensorFiles.writeAll(Map.of("a", world.arange(9), "b", vast), file));
          assertCause(
              "different names",
              () -> TensorFiles.writeAll(Map.of("r" + world.rank(), vast), file));
          assertEquals(
              contents(Map.of("a", world.arange(3))), contents(TensorFiles.readAll(world, file)));
        });
    try (Stream<Path> all = Files.list(folder)) {
      assertEquals(List.of(file), all.toList());
    }
  }

  @Test
  void whatWouldLoseDataIsRefused() throws IOException {
    Tensor one = World.local().arange(1);
    Path netcdf = Files.copy(SharedData.path("h5/iris.nc"), folder.resolve("iris.nc"));
    netcdf.toFile().setWritable(true);
    assertCause("would lose the attributes", () -> TensorFiles.write(one, Path.of(netcdf + ":x")));
    Files.writeString(
        Files.createDirectory(folder.resolve("papers.zarr")).resolve("thesis.txt"), "text");
    assertCause("not a Zarr store", () -> TensorFiles.write(one, folder.resolve("papers.zarr")));
    TensorFiles.write(one, folder.resolve("a.zarr:g/x"));
    for (String clash : List.of("a.zarr:g", "a.zarr:g/x/y")) {
      assertCause("both an array and a group", () -> TensorFiles.write(one, folder.resolve(clash)));
    }
    assertCause(
        "cannot be a name",
        () -> TensorFiles.writeAll(Map.of("../out", one), folder.resolve("a.zarr")));
    assertCause(
        "holds one tensor", () -> TensorFiles.writeAll(Map.of("x", one), folder.resolve("a.npy")));
    assertEquals(List.of("g/x"), TensorFiles.names(World.local(), folder.resolve("a.zarr")));
  }

  private static Map<String, Content> contents(Map<String, Tensor> tensors) {
    Map<String, Content> contents = new HashMap<>();
    new TreeMap<>(tensors)
        .forEach((name, tensor) -> contents.put(name, Content.of(tensor).dense()));
    return contents;
  }

  private static void assertCause(String cause, Runnable call) {
    String message = assertThrows(TensorFileException.class, call::run).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
